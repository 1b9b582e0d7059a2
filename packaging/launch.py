"""Set up everything that clustviz needs, then run it. Needs only Python 3.11 to 3.15.

python packaging/launch.py [ARGUMENTS]        the app, or any clustviz command
python packaging/launch.py test [ARGUMENTS]   the tests
python packaging/launch.py lint               ruff, mypy and import-linter
python packaging/launch.py bench [NAMES]      the benchmarks, with their peers
"""

from __future__ import annotations  # so that an old Python gets as far as saying so

import hashlib
import importlib.util
import json
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = "Scripts" if os.name == "nt" else "bin"
LOCK = ROOT / "requirements.lock"
DEBIAN_PACKAGES = (ROOT / "clustviz/resources/debian-packages.txt").read_text("utf-8").split()

TASKS = {
    "test": ("dev", [["python", "-m", "pytest"]]),
    "lint": ("dev", [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]),
    "bench": ("peers", [["python", "-m", "tests.benchmarks"]]),
}

_LONGEST_WINDOWS_ROOT = 80  # Windows allows paths of 260 characters, and PySide6's need the rest


def default_environment() -> Path:
    if os.name == "nt" and len(str(ROOT)) > _LONGEST_WINDOWS_ROOT:
        return Path(os.environ["LOCALAPPDATA"], "clustviz", f"venv-{_digest(bytes(ROOT))}")
    return ROOT / ".venv"


def unsupported() -> str:
    """Why this Python cannot run clustviz, or else nothing."""
    is_intel_mac = sys.platform == "darwin" and platform.machine() == "x86_64"
    newest = 13 if is_intel_mac else 15  # numba's last release for Intel Macs ends at 3.13
    if not (3, 11) <= sys.version_info[:2] <= (3, newest):
        version = platform.python_version()
        return f"On this computer clustviz needs Python 3.11 to 3.{newest}, but this is {version}."
    if sys.maxsize < 2**32:
        return "clustviz needs a 64-bit Python, but this one is 32-bit."
    return ""


def install_system_packages(names: list[str]) -> None:
    """On Debian and Ubuntu. Elsewhere, clustviz names a missing library when it starts."""
    if not shutil.which("apt-get"):
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    present = {w.strip(",") for line in lines if line.startswith("installed") for w in line.split()}
    if missing := [name for name in names if name not in present]:
        print("Installing system packages:", *missing, file=sys.stderr)
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        install = [*apt, "install", "--yes", "--no-install-recommends", *missing]
        if shutil.which(apt[0]):
            subprocess.run([*apt, "update"], stdout=sys.stderr, check=False)
        if not shutil.which(apt[0]) or subprocess.call(install, stdout=sys.stderr):
            print("Going on without them. To install them, run:", *install, file=sys.stderr)


def pip_install(extra: str) -> list[str]:
    """Python's arguments for installing clustviz with the locked versions. Run them in ROOT."""
    project = f".[{extra}]" if extra else "."
    return ["-m", "pip", "install", "--constraint", LOCK.name, "--editable", project]


def prepare(extra: str, environment: Path) -> None:
    """Make the environment, add to it, or make it afresh if it is broken or out of date."""
    venv = [] if importlib.util.find_spec("ensurepip") else ["python3-venv"]
    install_system_packages(DEBIAN_PACKAGES + venv)
    python, receipt = environment / BIN / "python", environment / "clustviz-receipt.json"
    extras = _installed_extras(environment, receipt)
    if extra in extras:
        return
    receipt.unlink(missing_ok=True)  # so that an interrupted set-up is not taken for a whole one
    if not extras:
        print(f"Setting up {environment}. This takes a minute or two, once.", file=sys.stderr)
        if subprocess.call([sys.executable, "-m", "venv", "--clear", environment]):
            sys.exit(f"Python could not make {environment}: check that the folder is writable.")
    failed = subprocess.call([python, *pip_install(extra)], cwd=ROOT, stdout=sys.stderr)
    if failed:
        sys.exit("pip could not install the libraries (see above): check the network and the disk.")
    _spell_root_in_ascii(environment)
    done = {"recipe": _recipe(), "extras": [*extras, "", extra], "packages": _packages(environment)}
    receipt.write_text(json.dumps(done), "utf-8")


def _installed_extras(environment: Path, receipt: Path) -> list[str]:
    """None at all, unless the environment is whole and was made from the present recipe."""
    try:
        done = json.loads(receipt.read_text("utf-8"))
        subprocess.run([environment / BIN / "python", "-c", ""], check=True, capture_output=True)
        is_whole = set(done["packages"]) <= set(_packages(environment))
        return list(done["extras"]) if is_whole and done["recipe"] == _recipe() else []
    except (OSError, ValueError, LookupError, subprocess.CalledProcessError):
        return []


def _recipe() -> str:
    """It changes with the lock, the Python and the place of the checkout."""
    files = LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    return _digest(files + bytes(ROOT) + f"{sys.version_info[:2]} {platform.machine()}".encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _in_site_packages(environment: Path, pattern: str) -> list[Path]:
    folder = "Lib" if os.name == "nt" else "lib/python*"
    return list(environment.glob(f"{folder}/site-packages/{pattern}"))


def _packages(environment: Path) -> list[str]:
    return [path.name for path in _in_site_packages(environment, "*") if path.name != "__pycache__"]


def _spell_root_in_ascii(environment: Path) -> None:
    """Python 3.11 reads a .pth file in the locale's encoding, but pip writes it in UTF-8.

    In a Korean folder under CP949, the environment's Python would then fail to start.
    """
    for file in _in_site_packages(environment, "*clustviz*.pth"):
        file.write_text(f"import sys; sys.path.append({str(ROOT)!a})\n", "ascii")


def main(arguments: list[str]) -> int:
    if reason := unsupported():
        sys.exit(reason)
    if any("\udc80" <= letter <= "\udcff" for letter in str(ROOT)) and not sys.flags.utf8_mode:
        # The locale cannot spell this folder's name, as with a UTF-8 name under CP949.
        again = [sys.executable, __file__, *arguments]
        return subprocess.call(again, env=os.environ | {"PYTHONUTF8": "1"})
    environment = default_environment()
    programs = environment / BIN
    if not arguments or arguments[0] not in TASKS:
        prepare("", environment)
        return subprocess.call([programs / "python", "-m", "clustviz", *arguments])
    extra, commands = TASKS[arguments[0]]
    prepare(extra, environment)
    if arguments[0] == "test":
        install_system_packages(["poppler-utils"])  # without it, the tests that read PDFs skip
    statuses = [
        subprocess.call([programs / program, *rest, *arguments[1:]], cwd=ROOT)
        for program, *rest in commands
    ]
    return int(any(statuses))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

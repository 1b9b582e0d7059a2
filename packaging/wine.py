"""A Windows Python under Debian's wine, so that the Windows installer can be made on Linux."""

import os
import re
import shutil

from launch import pip_install
from tools import AWKWARD_NAME, BUILD, Command, emptied, need, output, run

# Under wine, Python does not start if its output goes to a file, so it goes through pipes.
RUN: Command = ["bash", "-c", 'wine "$@" < /dev/null > >(cat) 2> >(cat >&2)', "wine"]

_WORK = BUILD / "wine"
_CONDA, _PREFIX = _WORK / "conda", _WORK / "prefix"
_SYSTEM = _PREFIX / "drive_c/windows/system32"
_ICU = 78


def prepare() -> None:
    """From here on, `wine` runs in a prefix of our own."""
    need({"wine": "wine", "micromamba": "", "x86_64-w64-mingw32-ld": "binutils-mingw-w64-x86-64"})
    os.environ.update(
        WINEPREFIX=str(_PREFIX),
        WINEDEBUG="-all",
        WINEDLLOVERRIDES="mscoree,mshtml=;ucrtbase=n,b;winedbg.exe,winemenubuilder.exe=d",
        LC_ALL="C.UTF-8",
        USER=AWKWARD_NAME.parts[0],
    )
    if (_SYSTEM / "icuuc.dll").exists():
        return
    print("Setting up wine in", _WORK, flush=True)
    shutil.rmtree(_CONDA, ignore_errors=True)
    emptied(_PREFIX)
    create = "create", "--yes", "--quiet", "--platform=win-64", "--channel=conda-forge"
    run("micromamba", *create, "--prefix", _CONDA, "python=3.11", "pip", f"icu={_ICU}")
    # Pure-Python packages land where Linux would want them, and `lib` would hide `Lib`.
    for stray in _CONDA.glob("lib/python*/site-packages"):
        shutil.copytree(stray, _CONDA / "Lib/site-packages", dirs_exist_ok=True)
    shutil.rmtree(_CONDA / "lib")
    run("wine", "winecfg", "-v", "win10")
    run("wineserver", "--wait")
    (_SYSTEM / "ucrtbase.dll").unlink()
    shutil.copy(_CONDA / "ucrtbase.dll", _SYSTEM)  # numpy needs functions that wine's lacks
    _add_missing_libraries()


def python() -> Command:
    prepare()
    # Without WINEPATH, PyInstaller silently leaves out the libraries of Python's own modules.
    # pip prints the user's Korean name, which wine's own code page cannot spell.
    variables = f"WINEPATH={_CONDA / 'Library/bin'}", "PYTHONIOENCODING=utf-8"
    command: Command = ["env", *variables, *RUN, _CONDA / "python.exe"]
    run(*command, *pip_install("bundle"), "--no-compile", "--no-warn-script-location")
    return command


def _add_missing_libraries() -> None:
    """Windows has these and wine lacks them. They are never shipped."""
    _forward("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})  # for calamine
    for name in (f"icuuc{_ICU}.dll", f"icudt{_ICU}.dll"):
        shutil.copy(_CONDA / "Library/bin" / name, _SYSTEM)
    exports = output("x86_64-w64-mingw32-objdump", "-p", _SYSTEM / f"icuuc{_ICU}.dll")
    names = re.findall(rf"\b(ucnv_\w+)_{_ICU}\b", exports, re.IGNORECASE)
    _forward("icuuc", {name: f"icuuc{_ICU}.{name}_{_ICU}" for name in names})  # for Qt


def _forward(library: str, functions: dict[str, str]) -> None:
    definition = _WORK / f"{library}.def"
    definition.write_text("EXPORTS\n" + "".join(f"{a} = {b}\n" for a, b in functions.items()))
    link = "x86_64-w64-mingw32-ld", "--shared", "--entry=0"
    run(*link, definition, "-o", _SYSTEM / f"{library}.dll")

"""The per-user setup.exe."""

import os
import subprocess
import time
from pathlib import Path

import wine
from tools import (
    AWKWARD_NAME,
    BUILD,
    DIST,
    RECIPES,
    SUMMARY,
    VERSION,
    Command,
    announce,
    built,
    bundle,
    emptied,
    exercise,
    need,
    output,
    own_python,
    require,
    run,
)

WORK = BUILD / "windows"
SETUP = DIST / f"clustviz-{VERSION}-windows-setup.exe"

_NATIVE = os.name == "nt"
_WINDOWS = [] if _NATIVE else wine.RUN
_SHORTCUT = "clustviz.lnk"


def build() -> None:
    if _NATIVE:
        os.environ["PATH"] += rf";{os.environ['PROGRAMFILES(X86)']}\NSIS"
    need({"makensis": "nsis"})
    app = bundle(own_python(WORK) if _NATIVE else wine.python(), WORK) / "clustviz"
    values = {
        "APP": app,
        "BANNER": WORK / "parts/banner.bmp",
        "ICON": WORK / "parts/clustviz.ico",
        "KILOBYTES": sum(file.stat().st_size for file in app.rglob("*")) // 1024,
        "SETUP": SETUP,
        "SUMMARY": SUMMARY,
        # NSIS for Windows makes only 32-bit installers, and a 64-bit wine runs none.
        "TARGET": "x86-unicode" if _NATIVE else "amd64-unicode",
        "VERSION": VERSION,
    }
    definitions = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *definitions, RECIPES / "setup.nsi")
    announce(SETUP)


def smoke() -> None:
    if not _NATIVE:
        require("DISPLAY" in os.environ, "wine needs a screen: run this under xvfb-run.")
        wine.prepare()
    require(not _registered("clustviz"), "This test would disturb the clustviz that is installed.")
    home = emptied(WORK / "installed" / AWKWARD_NAME)
    app, folder = home / "clustviz", emptied(WORK / "smoke")
    program: Command = [*_WINDOWS, app / "clustviz.exe"]

    require(_install(app) == 0, "Installing failed.")
    require(_SHORTCUT in _start_menu(), "There is no Start-menu entry.")
    require(_registered("clustviz-window.exe", r"Classes\clustviz.scene"), "Scenes do not open.")
    require(_on_path(), "The command is not on the PATH.")
    exercise(program, folder)

    stale, own = app / "clustviz-files/stale.py", app / "homework.csv"
    stale.touch()
    own.touch()
    (folder / "long.csv").write_text("\n".join(f"{i},{i % 7}" for i in range(500)))
    chatter: Command = [*program, "distances", "long.csv"]  # it waits until its output is read
    with subprocess.Popen(chatter, cwd=folder, stdout=subprocess.PIPE) as running:
        assert running.stdout and running.stdout.read(1)
        refused = _install(app) == 2 and stale.exists()
        running.stdout.read()
    require(refused, "A running copy was overwritten.")
    require(_install(app) == 0 and not stale.exists(), "Upgrading in place failed.")

    run(*_WINDOWS, app / "uninstall-clustviz.exe", "/S")
    deadline = time.monotonic() + 120  # it carries on from a copy of itself
    while _registered("clustviz") and time.monotonic() < deadline:
        time.sleep(1)
    require(list(app.rglob("*")) == [own], "Uninstalling did not leave just the user's file.")
    traces = _registered("clustviz"), _registered("clustviz.scene", "Classes"), _on_path()
    require(not any(traces) and _SHORTCUT not in _start_menu(), "Uninstalling left traces.")
    print("The Windows installer passed.")


def _install(app: Path) -> int:
    place = app if _NATIVE else output("winepath", "--windows", app)
    words = f"/D={place}".split(" ")  # NSIS takes the rest of the line, and refuses quotes
    return int(run(*_WINDOWS, built(SETUP), "/S", *words, check=False).returncode)


def _ask(*command: str) -> str:
    return output(*_WINDOWS, *command, check=False, errors="replace", stderr=subprocess.DEVNULL)


def _registered(text: str, key: str = r"Microsoft\Windows\CurrentVersion\Uninstall") -> bool:
    return text in _ask("reg", "query", rf"HKCU\Software\{key}", "/s")


def _on_path() -> bool:
    return r"\clustviz" in _ask("reg", "query", r"HKCU\Environment", "/v", "Path")


def _start_menu() -> str:
    return _ask("cmd", "/c", "dir", "/b", r"%APPDATA%\Microsoft\Windows\Start Menu\Programs")

"""Checks made before Qt starts, because Qt would abort without a useful message."""

import ctypes
import importlib.util
import os
import sys
from pathlib import Path

from clustviz.core.errors import InputError
from clustviz.core.messages import RESOURCES, msg


def check_system() -> None:
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not (platform or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise InputError(msg("There is no screen to open the window on: DISPLAY is not set."))
    spec = importlib.util.find_spec("PySide6")
    qt = Path(spec.origin).parent / "Qt" if spec and spec.origin else Path()
    needed = [qt / "lib" / "libQt6Gui.so.6"]
    if platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY")):
        needed.append(qt / "plugins" / "platforms" / "libqxcb.so")
    for library in filter(Path.exists, needed):  # a distribution's own Qt brings what it needs
        try:
            ctypes.CDLL(str(library))
        except OSError as error:
            packages = (RESOURCES / "debian-packages.txt").read_text("utf-8").split()
            raise InputError(
                msg(
                    "Qt needs the system library {library}. On Debian or Ubuntu, run:\n{command}",
                    library=str(error).split(":")[0],
                    command=f"sudo apt-get install {' '.join(packages)}",
                )
            ) from error

"""Starting another process of this copy of clustviz, which may be an installed program."""

import os
import subprocess
import sys
from typing import Any

from clustviz.core.messages import RESOURCES


def start_module(
    module: str, *arguments: str, idle: bool = False, **pipes: Any
) -> subprocess.Popen[bytes]:
    """Like `python -m module`. The installed program takes `-m` too, since it has no Python."""
    # -P keeps the scripts in the user's folder from taking the place of our modules.
    isolation = [] if getattr(sys, "frozen", False) else ["-P"]
    search = filter(None, [str(RESOURCES.parent.parent), os.environ.get("PYTHONPATH")])
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | (subprocess.IDLE_PRIORITY_CLASS if idle else 0)
    streams: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    return subprocess.Popen(
        [sys.executable, *isolation, "-m", module, *arguments],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(search)},
        creationflags=flags,
        **streams | pipes,
    )

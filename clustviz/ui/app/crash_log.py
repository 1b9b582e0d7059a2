"""An unexpected exception is logged and shown, and the work goes on."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from clustviz import __version__
from clustviz.core import folders
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.ui.state.workspace import Workspace


def report_faults(workspace: Workspace) -> None:
    log = folders.settings() / "faults.log"
    seen: set[str] = set()

    def report(
        kind: type[BaseException], fault: BaseException, trace: TracebackType | None
    ) -> None:
        details = "".join(traceback.format_exception(fault))
        if details in seen:  # a fault in painting would otherwise repaint for ever
            return
        seen.add(details)
        sys.__excepthook__(kind, fault, trace)
        with suppress(OSError):
            log.parent.mkdir(parents=True, exist_ok=True)
            with log.open("a", encoding="utf-8") as stream:
                stream.write(f"{datetime.now():%Y-%m-%d %H:%M} clustviz {__version__}\n{details}\n")
        message = msg(
            "Something went wrong ({fault}). Your work is still here. The details are in {log}.",
            fault=kind.__name__,
            log=log,
        )
        workspace.refused.emit(InputError(message))

    sys.excepthook = report

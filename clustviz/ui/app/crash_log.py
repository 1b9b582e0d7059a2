"""The log file, and unexpected exceptions: each is logged and shown, and the work goes on."""

import logging
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from types import TracebackType

from clustviz import __version__
from clustviz.core import folders
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.ui.state.workspace import Workspace

_log = logging.getLogger(__name__)


def log_path() -> Path:
    return folders.settings() / "faults.log"


class _LogFile(logging.Handler):
    """Unlike logging.FileHandler, it does not raise when the file cannot be opened."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            log_path().parent.mkdir(parents=True, exist_ok=True)
            with log_path().open("a", encoding="utf-8", errors="backslashreplace") as stream:
                print(self.format(record), end="\n\n", file=stream)


_HANDLER = _LogFile()
_HANDLER.setFormatter(
    logging.Formatter(f"%(asctime)s clustviz {__version__}\n%(message)s", "%Y-%m-%d %H:%M")
)


def log_to_file() -> None:
    """From now on, every warning that the package logs is written to `log_path`."""
    logging.getLogger("clustviz").addHandler(_HANDLER)


def report_faults(workspace: Workspace) -> None:
    log_to_file()
    seen: set[str] = set()

    def report(
        kind: type[BaseException], fault: BaseException, trace: TracebackType | None
    ) -> None:
        details = "".join(traceback.format_exception(fault))
        if details in seen:  # a fault in painting would otherwise repaint for ever
            return
        seen.add(details)
        sys.__excepthook__(kind, fault, trace)
        _log.error(details.rstrip())
        message = msg(
            "Something went wrong ({fault}). Your work is still here. The details are in {log}.",
            fault=kind.__name__,
            log=log_path(),
        )
        workspace.refused.emit(InputError(message))

    sys.excepthook = report

"""Each window locks its own copy of unsaved work, so an unlocked copy was left by a crash."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile
from PySide6.QtWidgets import QWidget

from clustviz.core import folders
from clustviz.core.messages import Message, msg
from clustviz.ui.kit.dialogs import KeepOrDiscard

CANNOT_COPY = msg("clustviz cannot keep a copy of your work in case of a crash, so save it often.")


def new_copy_path(suffix: str) -> Path:
    return folders.settings() / "recovery" / f"{uuid.uuid4().hex}{suffix}"


def make_private_folder(copy: Path) -> None:
    """If this fails, writing the copy fails too, and that is reported."""
    with suppress(OSError):
        copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)


def lock_for(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone
    return lock


def claim_abandoned(folder: Path, suffix: str) -> tuple[Path, QLockFile] | None:
    """The latest copy that no window is using, and its lock, which is now held."""
    with suppress(OSError):
        copies = folder.glob(f"*{suffix}")
        for copy in sorted(copies, key=lambda path: path.stat().st_mtime, reverse=True):
            lock = lock_for(copy)
            lock.removeStaleLockFile()  # a power cut leaves an empty one; one in use stays
            if lock.tryLock(0):
                return copy, lock
    return None


def ask_to_restore(
    window: QWidget,
    text: Message,
    lock: QLockFile,
    restore: Callable[[], object],
    discard: Callable[[], object],
) -> None:
    """Without blocking. If the user would rather decide later, the lock is released."""
    box = KeepOrDiscard(window, text, msg("Restore it"), msg("Discard it"), msg("Ask next time"))
    box.keep.clicked.connect(lambda: restore())
    box.discard.clicked.connect(lambda: discard())
    box.wait.clicked.connect(lock.unlock)
    box.open()

"""Each window locks its own copy of unsaved work, so an unlocked copy was left by a crash."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile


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
            lock.removeStaleLockFile()  # a power cut leaves one empty; a living owner's stays
            if lock.tryLock(0):
                return copy, lock
    return None

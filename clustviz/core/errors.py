"""The one error that users are meant to see."""

import errno
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from clustviz.core.messages import Message, msg

NO_MEMORY = msg("There is not enough memory for this. Use a sample of the rows, or fewer columns.")

_SYSTEM_REASONS: dict[int | None, Message] = {
    errno.ENOENT: msg("No such file or directory"),
    errno.EACCES: msg("Permission denied"),
    errno.EPERM: msg("Operation not permitted"),
    errno.EISDIR: msg("Is a directory"),
    errno.ENOTDIR: msg("Not a directory"),
    errno.ENAMETOOLONG: msg("File name too long"),
    errno.ENOSPC: msg("No space left on device"),
    errno.EROFS: msg("Read-only file system"),
}


@dataclass(frozen=True)
class Remedy:
    """A fix that the window offers as a button: settings as `Setup.changed` takes them."""

    label: Message
    settings: Mapping[str, Any]
    typed: bool = False  # whether the command line and Python suggest these settings too


class InputError(ValueError):
    """The data or the settings cannot be used.

    `message` is for the window. `typed` is for the command line and Python, and so it names
    settings as they are typed.
    """

    def __init__(
        self, message: Message, remedy: Remedy | None = None, *, typed: Message | None = None
    ) -> None:
        self.message, self.remedy, self.typed = message, remedy, typed or message
        if remedy and remedy.typed:
            settings = [f"{name}={value}" for name, value in remedy.settings.items()]
            self.typed = msg("{reason} Try {settings}.", reason=self.typed, settings=settings)
        super().__init__(self.typed)


def could_not_open(path: object, error: OSError) -> InputError:
    return InputError(msg("Could not open {path}: {reason}.", path=path, reason=reason_for(error)))


def could_not_write(path: object, error: OSError) -> InputError:
    return InputError(msg("Could not write {path}: {reason}.", path=path, reason=reason_for(error)))


def reason_for(error: Exception) -> Message | str:
    """Why a file could not be used. Python gives the system's reasons in English only."""
    if not isinstance(error, OSError):
        return str(error)
    return _SYSTEM_REASONS.get(error.errno) or error.strerror or str(error)

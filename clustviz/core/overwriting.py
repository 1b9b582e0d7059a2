"""Refusing to write over a file that the same command reads or writes."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from clustviz.core.errors import InputError
from clustviz.core.messages import msg

PathLike = str | os.PathLike[str]


def require_distinct_files(inputs: Iterable[PathLike], outputs: Iterable[PathLike]) -> None:
    """Another spelling of a path, or a link to the file, counts as the same file."""
    read = set(map(_identity, inputs))
    written = set()
    for path in outputs:
        if (identity := _identity(path)) is None:
            continue
        if identity in read:
            raise InputError(
                msg(
                    "{path} is the input, so it is not overwritten. Choose another name.", path=path
                )
            )
        if identity in written:
            raise InputError(
                msg("{path} is given for two outputs. Give each its own name.", path=path)
            )
        written.add(identity)


def _identity(path: PathLike) -> object:
    """None for a terminal or a pipe, which may well be both read and written."""
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return os.path.realpath(os.fspath(path).replace("\0", ""))
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None

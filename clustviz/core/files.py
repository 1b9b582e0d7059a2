"""Writing a file so that a failure leaves the old one whole."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from clustviz.core.errors import could_not_write


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A stream whose content takes the place of `path` once all of it is on disk."""
    target = Path(path).resolve()
    draft = target.parent / f".clustviz-{secrets.token_hex(4)}.tmp"
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            with target.open("wb") as stream:
                yield stream
            return
        mode = 0o666
        if target.exists():
            target.open("ab").close()  # renaming would replace even a write-protected file
            mode = 0o600  # private until it is given the target's own permissions
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            _copy_permissions(target, draft)
        draft.replace(target)
    except OSError as error:
        raise could_not_write(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _copy_permissions(target: Path, draft: Path) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # only a member of the group may give it a file
            os.chown(draft, -1, target.stat().st_gid)
    shutil.copymode(target, draft)

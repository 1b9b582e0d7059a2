"""Compiled kernels on disk, in place of numba's own cache.

That one misses a change to a callee in another file, cannot be shipped, and keeps an index that
two processes can mix up. Here a file is named after everything that went into it.
"""

import hashlib
import logging
import os
import pickle
import sys
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from clustviz.core import folders
from clustviz.core.errors import InputError
from clustviz.core.files import replacing
from clustviz.core.messages import RESOURCES

SHIPPED = RESOURCES / "kernels"  # in an installed app: for any processor, and so a little slower

_KEPT_FOR = 30 * 24 * 3600  # seconds since a file's last use

_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())  # the window logs to a file; a script prints nothing


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def own_folder() -> Path:
    """Where the kernels compiled for this processor are kept."""
    return folders.cache() / "kernels" / _target()


def prune() -> None:
    """Delete what has long been unused. Age alone decides, as another copy may share the folder."""
    for folder in own_folder().parent.glob("*/"):
        for file in folder.glob("*"):
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - _KEPT_FOR:
                    file.unlink()
        with suppress(OSError):
            folder.rmdir()  # if that has left it empty


@cache
def _target() -> str:
    import numba
    from numba.core.registry import cpu_target

    processor = cpu_target.target_context.codegen().magic_tuple()
    return digest(processor, numba.__version__, sys.version_info[:2], numba.config.BOUNDSCHECK)


class Store:
    """One kernel's files. A damaged one or a full disk costs a compilation, not the run."""

    use_shipped: ClassVar[bool] = True

    def __init__(self, name: str, sources: str) -> None:
        self._name, self._sources = name, sources

    def load_overload(self, signature: Any, context: Any) -> Any:
        from numba.core.compiler import CompileResult
        from numba.core.runtime import rtsys

        rtsys.initialize(context)  # all that loading needs; numba would set up its whole compiler
        name = self._file(signature)
        with suppress(OSError):
            os.utime(own_folder() / name)  # in use, and so not to be pruned
        for folder in [own_folder(), SHIPPED] if self.use_shipped else [own_folder()]:
            try:
                saved = zlib.decompress((folder / name).read_bytes())  # which tests the checksum
                return CompileResult._rebuild(context, *pickle.loads(saved))
            except (FileNotFoundError, NotADirectoryError):
                continue
            except Exception as error:  # a damaged file can fail in any way
                _log.warning("The compiled kernel %s could not be loaded: %s", name, error)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        from numba.core.serialize import dumps

        if compiled.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        try:
            own_folder().mkdir(parents=True, exist_ok=True)
            with replacing(own_folder() / self._file(signature)) as stream:
                stream.write(zlib.compress(dumps(compiled._reduce())))
        except (OSError, InputError) as error:
            _log.warning("The compiled kernel %s could not be kept: %s", self._name, error)

    def _file(self, signature: Any) -> str:
        return f"{self._name}-{digest(self._sources, *map(str, signature))}"

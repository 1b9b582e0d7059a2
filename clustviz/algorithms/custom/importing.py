"""Imports a user's file for one run, and forgets it afterwards, so that the next starts afresh."""

import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

import numpy as np

from clustviz.algorithms.custom.calling import Function
from clustviz.algorithms.custom.errors import error_from, remember_source

_MODULE = "__algorithm__"


@dataclass(frozen=True)
class SourceFile:
    path: Path
    text: str  # as it was when the user chose or saved the file
    function: str


@contextmanager
def imported(file: SourceFile) -> Iterator[Function]:
    """The file is not run as `__main__`, and can import the files beside it.

    Libraries stay imported, because that is what takes the time.
    """
    module = sys.modules[_MODULE] = ModuleType(_MODULE)
    search_path, earlier = list(sys.path), set(sys.modules)
    sys.path.append(folder := str(file.path.parent))
    sys.dont_write_bytecode = True
    random.seed()
    np.random.seed()  # noqa: NPY002
    with chdir("."), np.errstate(), warnings.catch_warnings():
        yield _function_in(file, module)
    folders = [folder, *(added for added in sys.path if added not in search_path)]
    _forget_modules(set(sys.modules) - earlier, folders)
    sys.path[:] = search_path
    vars(module).clear()  # which frees its arrays now


def _function_in(file: SourceFile, module: ModuleType) -> Function:
    module.__file__ = filename = str(file.path)
    remember_source(filename, file.text)
    try:
        exec(compile(file.text, filename, "exec"), vars(module))
        function: Function = getattr(module, file.function)
    except BaseException as exception:
        raise error_from(exception, filename) from exception
    return function


def _forget_modules(names: set[str], folders: list[str]) -> None:
    """Those of these modules that came from the user's folders."""
    own = {name for name in names if "." not in name and _is_from(folders, name)}
    for name in names:
        if name.partition(".")[0] in own:
            del sys.modules[name]


def _is_from(folders: list[str], name: str) -> bool:
    """A file may have the name of a library, and then the library was imported."""
    found = PathFinder.find_spec(name, folders)
    return found is not None and found.origin == getattr(sys.modules[name], "__file__", None)

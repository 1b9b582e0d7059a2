"""The process that runs a user's file, so that nothing in the file can freeze or end the window.

It exchanges pickled values with `supervising.py` over its standard input and output. It imports
little besides NumPy, because it starts afresh for every run.
"""

import io
import os
import pickle
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import Any

from clustviz.algorithms.custom.calling import Arguments, Function, checked_steps
from clustviz.algorithms.custom.errors import CodeError, error_from, remember_source
from clustviz.core.arrays import Floats, Ints

_MOST_PRINTED = 100_000  # characters; the rest is dropped


@dataclass(frozen=True)
class SourceFile:
    path: Path
    text: str  # as it was when the user chose or saved the file
    function: str


@dataclass(frozen=True)
class SpaceQuery:
    method: str
    arguments: tuple[Any, ...]


class Finished:
    """The function has returned."""


class Parent:
    """The pipes to clustviz. The user's code gets an empty input and an output that is dropped."""

    def __init__(self) -> None:
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        self._sending = threading.Lock()
        self.received: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, value: object) -> None:
        with self._sending:
            self._output.write(pickle.dumps(value))
            self._output.flush()

    def _listen(self) -> None:
        try:
            while True:
                self.received.put(pickle.load(self._input))
        finally:
            os._exit(0)  # clustviz has ended, and an endless loop must not outlive it


class Printer(io.TextIOBase):
    """Passes on what the user's code prints."""

    def __init__(self, parent: Parent) -> None:
        self._parent, self._room = parent, _MOST_PRINTED

    def write(self, text: str) -> int:
        if self._room > 0:
            self._parent.send(text[: self._room] + "…\n" * (len(text) >= self._room))
            self._room -= len(text)
        return len(text)


class RemoteSpace:
    """Has the Space's public methods, and asks the real one for the answers."""

    def __init__(self, parent: Parent, count: int) -> None:
        self._parent, self._count = parent, count

    def __len__(self) -> int:
        return self._count

    def distances(self, point: int | None = None) -> Floats:
        distances: Floats = self._ask("distances", point)
        return distances

    def within(self, point: int, radius: float) -> Ints:
        neighbours: Ints = self._ask("within", point, radius)
        return neighbours

    def knn(self, k: int) -> tuple[Ints, Floats]:
        neighbours, distances = self._ask("knn", k)
        return neighbours, distances

    def _ask(self, method: str, *arguments: Any) -> Any:
        self._parent.send(SpaceQuery(method, arguments))
        if isinstance(answer := self._parent.received.get(), Exception):
            raise answer
        return answer


def _import_function(file: SourceFile) -> Function:
    """The file is not run as `__main__`, and can import the files beside it."""
    module = sys.modules["__algorithm__"] = ModuleType("__algorithm__")
    module.__file__ = filename = str(file.path)
    sys.path.append(str(file.path.parent))
    sys.dont_write_bytecode = True
    remember_source(filename, file.text)
    try:
        exec(compile(file.text, filename, "exec"), vars(module))
        function: Function = getattr(module, file.function)
    except BaseException as exception:
        raise error_from(exception, filename) from exception
    return function


def main() -> None:
    parent = Parent()
    sys.stdin = io.StringIO()
    sys.stdout = sys.stderr = Printer(parent)
    file: SourceFile = parent.received.get()
    arguments: Arguments = parent.received.get()
    space = RemoteSpace(parent, len(arguments.points))
    try:
        for step in checked_steps(_import_function(file), str(file.path), arguments, space):
            parent.send(step)
    except CodeError as error:
        parent.send(error)
    else:
        parent.send(Finished())

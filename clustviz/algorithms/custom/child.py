"""The process that runs a user's file, so that nothing in the file can freeze or end the window.

It exchanges pickled values with `supervising.py` over its standard input and output. It imports
little besides NumPy, because it starts afresh whenever the user runs the file.
"""

import io
import os
import pickle
import sys
import threading
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

from clustviz.algorithms.custom.calling import Arguments, checked_steps
from clustviz.algorithms.custom.errors import CodeError
from clustviz.algorithms.custom.importing import SourceFile, imported
from clustviz.core.arrays import Floats, Ints

_MOST_PRINTED = 100_000  # characters; the rest is dropped


@dataclass(frozen=True)
class SpaceQuery:
    method: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Finished:
    """The function has returned."""

    is_idle: bool  # it left no thread running, so the process can take another run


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


def main() -> None:
    parent = Parent()
    while True:
        parent.send(_run(parent, *parent.received.get()))


def _run(parent: Parent, file: SourceFile, arguments: Arguments) -> Finished | CodeError:
    sys.stdin = io.StringIO()
    sys.stdout = sys.stderr = Printer(parent)
    space, threads = RemoteSpace(parent, len(arguments.points)), threading.active_count()
    try:
        with imported(file) as function:
            for step in checked_steps(function, str(file.path), arguments, space):
                parent.send(step)
    except CodeError as error:
        return error
    return Finished(is_idle=threading.active_count() == threads)

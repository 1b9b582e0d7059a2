"""What a lesson is made of, once its file has been read."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clustviz.core.errors import InputError
from clustviz.core.messages import language, msg
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup
from clustviz.scene.snapshot import Snapshot

_ENDS = {"start": 0, "end": -1}

Words = str | dict[str, str]  # a table is by language


def spoken(words: Words) -> str:
    """In the current language, or else in the first given. Lines run on, as in a paragraph."""
    if not isinstance(words, str):
        words = words.get(language()) or next(iter(words.values()))
    return " ".join(words.split())


class Vocabulary(NamedTuple):
    """The names that only the window knows."""

    pages: Collection[str]
    tools: Collection[str]
    switches: Collection[str]


@dataclass(frozen=True)
class Stop:
    place: Snapshot
    text: Words = ""
    task: Words = ""
    step: int | str | None = None  # as the file has it; None leaves the steps of `place`
    fine: bool | None = None  # None leaves it to the algorithm
    tool: str = "select"
    selected: tuple[int, ...] = ()

    def is_fine(self, setup: Setup) -> bool:
        return setup.algorithm.fine_by_default if self.fine is None else self.fine

    def snapshot(self) -> Snapshot:
        """Slow for a step's number or phase, as only the run can say which frame that is."""
        panes = self.place.scene.panes
        if self.step is None:
            return self.place
        frames = [self._frame(setup, self.step) for setup in panes]
        if frames == [None] * len(panes):
            raise InputError(msg("The run has no step “{step}”.", step=self.step))
        return replace(self.place, steps=tuple(-1 if at is None else at for at in frames))

    def _frame(self, setup: Setup, step: int | str) -> int | None:
        if isinstance(step, str) and step in _ENDS:
            return _ENDS[step]
        run = Run(self.place.scene.table, setup)
        run.compute()
        rests = np.arange(len(run.timeline)) if self.is_fine(setup) else run.timeline.step_ends()
        if isinstance(step, str):  # where Step first rests in the phase, or else where that begins
            frames = run.timeline.frames_of(step)
            found = np.append(np.intersect1d(frames, rests), frames)
        else:
            found = rests[step:]
        return int(found[0]) if len(found) else None


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: Words
    stops: tuple[Stop, ...]


def at_stop(path: Path, number: int, error: Exception) -> InputError:
    reason = error.typed if isinstance(error, InputError) else error
    return InputError(msg("{name}, stop {n}: {reason}", name=path.name, n=number, reason=reason))

"""What a lesson is made of, once its file has been read."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clustviz.core.document import Block, Formula
from clustviz.core.errors import InputError
from clustviz.core.jobs import Cancelled
from clustviz.core.mathematics import Math, tex
from clustviz.core.messages import language, msg
from clustviz.documents.typesetting import prepare
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup
from clustviz.scene.snapshot import Snapshot

MOST_STOPS = 100
MOST_CHARACTERS = 1000  # of a title, a text or a formula

_ENDS: dict[int | str, int] = {"start": 0, "end": -1}
_TEXT = re.compile(r"\\text\{([^{}]*)\}")

Words = str | dict[str, str]  # a dictionary has a text for each language


def localised(words: Words) -> str:
    """In the current language, or else in the first given. Line breaks become spaces."""
    if not isinstance(words, str):
        words = words.get(language()) or next(iter(words.values()))
    return " ".join(words.split())


def with_translation(words: Words, text: str) -> Words:
    """With this text in the current language, and any translations kept."""
    return text if isinstance(words, str) else {**words, language(): text}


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
    formula: str = ""  # LaTeX
    controls: tuple[str, ...] = ()  # the settings to keep in reach

    def is_fine(self, setup: Setup) -> bool:
        return setup.algorithm.fine_by_default if self.fine is None else self.fine

    def snapshot(self, runs: Collection[Run] = ()) -> Snapshot:
        """Only a run can say which frame a step is. It is computed, unless it is among `runs`."""
        panes = self.place.scene.panes
        if self.step is None:
            return self.place
        frames = [self._frame(setup, self.step, runs) for setup in panes]
        if frames == [None] * len(panes):
            raise InputError(msg("The run has no step “{step}”.", step=self.step))
        return replace(self.place, steps=tuple(-1 if at is None else at for at in frames))

    def frame_in(self, run: Run) -> int | None:
        """Where this stop is in a finished run, unless it is about some other run."""
        scene = self.place.scene
        if scene.table != run.table or scene.setup != run.setup:
            return None
        step = self.step
        if step is None:
            frame: int | None = (*self.place.steps, 0, 0)[scene.active]
        else:
            frame = _ENDS[step] if step in _ENDS else self._frame_of(run, step)
        return len(run.timeline) + frame if frame and frame < 0 else frame

    def _frame(self, setup: Setup, step: int | str, runs: Collection[Run]) -> int | None:
        if step in _ENDS:
            return _ENDS[step]
        table = self.place.scene.table
        finished = (r for r in runs if r.outcome and (r.table, r.setup) == (table, setup))
        run = next(finished, None) or Run(table, setup)
        run.compute()
        return self._frame_of(run, step)

    def _frame_of(self, run: Run, step: int | str) -> int | None:
        step_ends = (
            np.arange(len(run.timeline)) if self.is_fine(run.setup) else run.timeline.step_ends()
        )
        if isinstance(step, str):  # the phase's first step, or else its first frame
            frames = run.timeline.frames_of(step)
            found = np.append(np.intersect1d(frames, step_ends), frames)
        else:
            found = step_ends[step:]
        return int(found[0]) if len(found) else None


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: Words
    stops: tuple[Stop, ...]


def formula_blocks(latex: str) -> list[Block]:
    r"""A lecturer's formula, typeset. Words in \text{…} may be in any language."""
    if not latex.strip():
        return []
    blocks: list[Block] = [
        Formula(Math(_TEXT.sub(lambda words: tex("$words", words=words[1]).latex, latex)))
    ]
    try:
        prepare(blocks)
    except Cancelled:
        raise
    except Exception as error:  # the typesetter has no single kind of error
        raise InputError(
            msg("The formula “{formula}” is not LaTeX that clustviz can draw.", formula=latex)
        ) from error
    return blocks


def at_stop(path: Path, number: int, error: Exception) -> InputError:
    reason = error.typed if isinstance(error, InputError) else error
    return InputError(msg("{name}, stop {n}: {reason}", name=path.name, n=number, reason=reason))

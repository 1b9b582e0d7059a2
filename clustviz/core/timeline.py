"""A run as a sequence of frames, made on demand from the chapters that an algorithm yields."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, TypeVar

import numpy as np

from clustviz.core.arrays import Floats, Ints, frozen
from clustviz.core.document import Working
from clustviz.core.messages import Message, msg, verbatim

Detail = TypeVar("Detail", covariant=True)

NOISE = -1
LEFT_OUT = -2
UNASSIGNED = -3  # not reached yet; never in a result


def unassigned(count: int) -> Ints:
    return np.full(count, UNASSIGNED, np.int32)


def cluster_name(label: int, names: Mapping[int, str] | None = None) -> Message:
    if names and label in names:
        return verbatim(names[label])
    special = {NOISE: msg("Noise"), LEFT_OUT: msg("Left out"), UNASSIGNED: msg("Unassigned")}
    return special.get(label) or msg("Cluster {k}", k=label)


@dataclass(frozen=True)
class Phase:
    """One kind of step, with what explains it."""

    name: str
    action: Message  # completes "Step: …"
    line: int | None = None  # in the algorithm's pseudocode
    formula: str = ""  # LaTeX


READY = Phase("ready", msg("begin"))


@dataclass(frozen=True)
class Plane:
    """A plane of the algorithm's own, such as an embedding, whose axes are not the data's."""

    titles: tuple[Message | str, Message | str]
    caption: Message  # says what the picture shows


@dataclass(frozen=True, eq=False)
class Frame(Generic[Detail]):
    """All that is needed to draw one moment. The detail's type chooses the overlay and charts."""

    labels: Ints
    message: Message
    detail: Detail
    positions: Floats | None = None  # where the points are drawn, if the algorithm moves them
    plane: Plane | None = None  # what `positions` lie in; without it, prepared coordinates
    working: Working | None = None  # the step as a hand calculation; called on any thread

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", frozen(self.labels))
        if self.positions is not None:
            object.__setattr__(self, "positions", frozen(self.positions))


class StepEnds(Enum):
    """Which frames of a chapter the Step button stops at. Fine steps stop at every frame."""

    EACH = auto()
    LAST = auto()
    NONE = auto()


@dataclass(frozen=True)
class Chapter:
    """Consecutive frames of one phase. `frame` is pure and quick: the GUI thread calls it."""

    phase: Phase
    length: int
    frame: Callable[[int], Frame[Any]]
    step_ends: StepEnds = StepEnds.EACH

    @staticmethod
    def of(
        phase: Phase, frame: Callable[[], Frame[Any]], step_ends: StepEnds = StepEnds.EACH
    ) -> "Chapter":
        """A chapter of one frame."""
        return Chapter(phase, 1, lambda _: frame(), step_ends)


class Timeline:
    """One thread may append while another reads."""

    def __init__(self) -> None:
        self._chapters: list[Chapter] = []
        self._starts = [0]
        self._step_ends: list[Ints] = []  # for each chapter

    def append(self, chapter: Chapter) -> None:
        if chapter.length:
            end = len(self) + chapter.length
            count = {StepEnds.LAST: 1, StepEnds.NONE: 0}.get(chapter.step_ends, chapter.length)
            self._chapters.append(chapter)
            self._step_ends.append(np.arange(end - count, end))
            self._starts.append(end)  # last, because this makes the frames visible to a reader

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: int) -> Frame[Any]:
        chapter, offset = self._locate(index)
        return chapter.frame(offset)

    def __iter__(self) -> Iterator[Frame[Any]]:
        return (self[index] for index in range(len(self)))

    def phase(self, index: int) -> Phase:
        return self._locate(index)[0].phase

    def frames_of(self, phase: str) -> Ints:
        """The indices of the frames in the phase of this name."""
        lengths = np.diff(self._starts[:])
        in_phase = [chapter.phase.name == phase for chapter in self._chapters[: len(lengths)]]
        return np.flatnonzero(np.repeat(in_phase, lengths))

    def step_ends(self, is_complete: bool = True) -> Ints:
        """The frames that the Step button stops at. They include the first, and a run's last."""
        is_end = np.zeros(len(self), bool)
        declared = np.concatenate(self._step_ends[:])
        is_end[declared[declared < len(is_end)]] = True
        is_end[-1] |= is_complete
        is_end[0] = True
        return np.flatnonzero(is_end)

    def _locate(self, index: int) -> tuple[Chapter, int]:
        index = range(len(self))[index]
        position = bisect_right(self._starts, index) - 1
        return self._chapters[position], index - self._starts[position]

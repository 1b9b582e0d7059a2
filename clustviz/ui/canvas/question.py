"""What the quiz asks at one frame. The frame after it holds the answer."""

from functools import cache
from typing import ClassVar, NamedTuple

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.discovery import declared_in
from clustviz.core.messages import Message
from clustviz.core.timeline import Timeline
from clustviz.playback.state import PlayerState
from clustviz.scene.projection import Projection
from clustviz.scene.run import Run
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.switch import Switch

REACH = 24  # pixels between a click and what it means
ROUNDING = 1 + 1e-9  # either side of a tie is a right answer


class Verdict(NamedTuple):
    right: bool
    reason: Message


class Question:
    detail: ClassVar[type]  # that of the frames which it asks about
    giveaways: ClassVar[tuple[Switch, ...]] = ()  # hidden until the question is answered
    distractions: ClassVar[tuple[Switch, ...]] = ()  # hidden throughout the quiz
    most_points: ClassVar[float] = np.inf
    choices: ClassVar[tuple[Message, ...]] = ()  # buttons, where the answer is not a place
    prompt: Message
    candidates: list[int]  # what can be picked: centres, nodes or choices

    def __init__(self, run: Run, index: int) -> None:
        self.run, self.index, self.space = run, index, run.prepare()
        self.outcome = run.timeline[index + 1]
        self.picked: list[int] = []  # the answer, so far
        self.marked: int | None = None  # the candidate that the keys have reached

    @staticmethod
    def frames(timeline: Timeline) -> Ints:
        """Those at which it can be asked, in order."""
        raise NotImplementedError

    @staticmethod
    def best_of(timeline: Timeline, frames: Ints) -> int:
        """Which of the frames still to come is worth moving on to."""
        return int(frames[0])

    def close_up(self, projection: Projection) -> Floats | None:
        """The corners to zoom in on, if the answer has to be counted."""
        return None

    def candidate_at(self, context: DrawContext, pointer: Pointer) -> int | None:
        return None

    def pick(self, candidate: int) -> bool:
        """Says whether the answer is now complete."""
        self.picked = [candidate]
        return True

    def judge(self) -> Verdict:
        raise NotImplementedError

    def draw(self, sketch: Sketch, context: DrawContext, answered: bool) -> None:
        raise NotImplementedError


def draw_ring(sketch: Sketch, context: DrawContext, points: Ints | int, gap: float) -> None:
    sketch.marks(
        context.projection.positions[points], theme().red, shapes.RING, context.point_size + gap
    )


@cache
def _all_questions() -> dict[type, type[Question]]:
    declared = declared_in("clustviz.ui.views.*.quiz", "QUESTIONS")
    return {question.detail: question for questions in declared for question in questions}


def question_for(state: PlayerState) -> type[Question] | None:
    return _all_questions().get(type(state.detail))

"""K-means beside the canvas: J falling, and where each start ended."""

import numpy as np
from PySide6.QtWidgets import QWidget

from clustviz.algorithms.kmeans.history import StepKind
from clustviz.algorithms.kmeans.story import ASSIGN, RELOCATE, STOP, UPDATE, Centres, Replay
from clustviz.core.messages import msg, number
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.kit.widgets import column, label
from clustviz.ui.pages.page import Chart, Page, Tab, is_on_screen, with_detail
from clustviz.ui.pages.progress import ProgressChart, Series
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import START, Workspace

_ROOM_FOR_A_NUMBER = 30  # pixels


class CostChart(ProgressChart):
    def series(self) -> Series:
        replay: Replay = self.state.detail_as(Centres).replay
        steps = replay.history.half_steps
        timeline = self.state.run.timeline
        frames = [timeline.frames_of(phase.name) for phase in (ASSIGN, RELOCATE, UPDATE, STOP)]
        into_iteration = {StepKind.ASSIGN: 0.5, StepKind.RELOCATE: 0.75, StepKind.UPDATE: 1.0}
        return Series(
            msg("Iteration (○ assign, ● update)"),
            msg("J: sum of distances") if replay.medians else msg("J: sum of squares"),
            np.array([step.iteration - 1 + into_iteration[step.kind] for step in steps]),
            replay.costs,
            np.sort(np.concatenate(frames)),
            np.array([shapes.HOLLOW * (step.kind is StepKind.ASSIGN) for step in steps]),
        )


class StartsChart(Chart):
    """One bar for each start's final J."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.hide_axes()
        self.setMinimumHeight(theme().pixels(44))

    @property
    def _replay(self) -> Replay:
        return self.state.detail_as(Centres).replay

    def arrange(self) -> None:
        costs = self._replay.start_costs
        self.set_view([-0.5, 0], [len(costs) - 0.5, 1.4 * max(costs) or 1], padding=0)

    def draw(self, sketch: Sketch) -> None:
        roomy = sketch.view.scale[0] >= theme().pixels(_ROOM_FOR_A_NUMBER)
        for start, cost in enumerate(self._replay.start_costs):
            playing = start == self._replay.start
            colour = theme().accent if playing else faded(theme().faint, 0.55)
            sketch.rectangle([start - 0.42, 0], [start + 0.42, cost], colour)
            text = number(cost, 3)
            fits = roomy and len(text) <= 5
            if playing or fits:
                ink = theme().ink if playing else theme().muted
                # Over a bar at either end, a long number would be cut off if it were centred.
                across = 0.5 if fits else start / max(len(self._replay.start_costs) - 1, 1)
                place = [start + across - 0.5, cost]
                sketch.text(place, text, ink, anchor=(across, 1), size=10)

    def hover(self, pointer: Pointer | None) -> Text | None:
        if pointer is None:
            return None
        start = self._start_at(pointer)
        return msg("Start {n}: J = {cost}", n=start + 1, cost=self._replay.start_costs[start])

    def click(self, pointer: Pointer) -> None:
        self.workspace.change(start=self._start_at(pointer) + 1, at=START)
        self.workspace.player.set_playing(True)

    def _start_at(self, pointer: Pointer) -> int:
        return pointer.whole_x(0, len(self._replay.start_costs) - 1)


class KMeansPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.cost, self.starts = CostChart(workspace), StartsChart(workspace)
        self._note = label(style="note")
        layout = column(self.cost, self._note, self.starts, spacing=2)
        layout.setStretch(0, 3)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def refresh(self, state: PlayerState) -> None:
        replay: Replay = state.detail_as(Centres).replay
        count = len(replay.start_costs)
        self.cost.refresh(state)
        self.starts.refresh(state)
        values = {"n": count, "start": replay.start + 1}
        if is_on_screen(self):
            note = msg(
                "Final J of {n} starts. This is start {start}. Click a bar to see another.",
                **values,
            )
        else:
            note = msg("Final J of {n} starts. This is start {start}.", **values)
        self._note.setText(str(note))
        for widget in (self._note, self.starts):  # the bars show how the run ends
            widget.setVisible(count > 1 and state.is_last)


PAGES = (Page("cost", Tab.STEPS, msg("Cost"), KMeansPage, with_detail(Centres)),)

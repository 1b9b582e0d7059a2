"""The picked pair under every measure that applies."""

import math

import numpy as np
from PySide6.QtCore import QUrl

from clustviz.core.messages import msg
from clustviz.data.preparation import SCALE
from clustviz.distance.explain.every_measure import Reading, under_every_measure
from clustviz.distance.explain.terms import signed
from clustviz.playback.state import PlayerState
from clustviz.playback.worker import Worker
from clustviz.space import Space
from clustviz.ui.kit.text import Text, rich
from clustviz.ui.pages.distances.sheet import Pair, Worksheet, note, table, table_row
from clustviz.ui.state.workspace import Workspace


class ReadingsPage(Worksheet):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._worker = Worker(self)
        self.text.anchorClicked.connect(self._choose)

    def write(self, state: PlayerState, space: Space, pair: Pair) -> None:
        if space.given:
            self._worker.cancel()
            reason = msg("The other measures need coordinates, but a matrix gives only distances.")
            self.present(space, pair, note(reason))
            return
        values = state.run.setup.values
        self._worker.start(
            lambda: list(under_every_measure(space.prepared, np.array(pair), values)),
            lambda readings: self._show(readings, space, pair),
            self.workspace.refused.emit,
        )

    def _show(self, readings: list[Reading], space: Space, pair: Pair) -> None:
        headings: list[Text] = [msg("Metric"), "d", "s", msg("Range of d"), SCALE.label]
        rows = [table_row(map(rich, headings), "head")]
        rows += [
            table_row(_cells(reading), "strong" if reading.measure is space.measure else "")
            for reading in readings
        ]
        advice = msg("Large d is far; large s is near. Click a measure to use it.")
        self.present(space, pair, table(rows) + note(advice))

    def _choose(self, link: QUrl) -> None:
        setup = self.workspace.scene.setup
        # One click should show the measure, even where the algorithm has no use for one.
        algorithm = setup.algorithm_name if setup.algorithm.takes_metric else "kmedoids"
        self.workspace.change(algorithm=algorithm, metric=link.toString())


def _cells(reading: Reading) -> list[str]:
    measure = reading.measure
    name = rich(measure.label) + (f" (p = {reading.order:g})" if reading.order else "")
    return [
        f'<a href="{measure.name}">{name}</a>',
        signed(reading.distance),
        signed(1 - reading.distance) if measure.similarity else "",
        "0–∞" if reading.farthest == math.inf else f"0–{signed(reading.farthest)}",
        rich(SCALE.options[reading.scale]),
    ]

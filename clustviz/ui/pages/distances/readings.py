"""The picked pair under every measure that applies."""

import math
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTextBrowser

from clustviz.core.document import Table
from clustviz.core.messages import msg
from clustviz.data.preparation import SCALE
from clustviz.distance.explain.every_measure import Reading, under_every_measure
from clustviz.distance.explain.terms import signed
from clustviz.playback.state import PlayerState
from clustviz.playback.worker import Worker
from clustviz.space import Space
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.magnify import magnification
from clustviz.ui.kit.text import Text, rich
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import named
from clustviz.ui.pages.cells import matrix_cells, offer_cells
from clustviz.ui.pages.distances.worksheet import Pair, Worksheet
from clustviz.ui.state.workspace import Workspace

_ROOM_FOR_RANGES = 370  # pixels of width


class ReadingsPage(Worksheet):
    def __init__(self, workspace: Workspace) -> None:
        text = named(QTextBrowser(openLinks=False), "plain")
        super().__init__(workspace, text)
        self.text = text
        self.text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._last: tuple[list[Reading], Space, Pair] | None = None
        self._worker = Worker(self)
        self.text.anchorClicked.connect(self._choose)
        offer_cells(self.text, self.cells)

    @property
    def _is_narrow(self) -> bool:
        return self.width() < theme().pixels(_ROOM_FOR_RANGES)

    def cells(self) -> Table | None:
        if self._last is None:
            return None
        readings = self._last[0]
        values = [
            [r.distance, 1 - r.distance if r.measure.similarity else np.nan] for r in readings
        ]
        return matrix_cells(np.array(values), list(map(_name, readings)), ["d", "s"], msg("Metric"))

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._last:
            self._show(*self._last)

    def write(self, state: PlayerState, space: Space, pair: Pair) -> None:
        if space.given:
            self._worker.cancel()
            self._last = None
            reason = msg("The other measures need coordinates, but a matrix gives only distances.")
            self._present(space, pair, _note(reason))
            return
        values = state.run.setup.values
        self._worker.start(
            lambda: list(under_every_measure(space.prepared, np.array(pair), values)),
            lambda readings: self._show(readings, space, pair),
            self.workspace.refused.emit,
        )

    def _show(self, readings: list[Reading], space: Space, pair: Pair) -> None:
        headings: list[Text] = [msg("Metric"), "d", "s", msg("Range of d"), SCALE.label]
        lines = [list(map(rich, headings)), *map(_cells, readings)]
        if self._is_narrow:
            lines = [[*line[:3], line[4]] for line in lines]
        styles = ["head", *("strong" * (r.measure is space.measure) for r in readings)]
        rows = map(_table_row, lines, styles)
        self._last = readings, space, pair
        advice = msg("d is the distance, and s is the similarity. Click a measure to use it.")
        self._present(space, pair, _table(rows) + _note(advice))

    def _present(self, space: Space, pair: Pair, html: str) -> None:
        self.name_pair(space, pair)
        bar = self.text.verticalScrollBar()
        position = bar.value()
        scale = 0.9 if self._is_narrow else magnification(self.text)
        self.text.document().setDefaultStyleSheet(_styles(scale))
        self.text.setHtml(html)
        bar.setValue(position)

    def _choose(self, link: QUrl) -> None:
        setup = self.workspace.scene.setup
        # One click should show the measure, even where the algorithm has no use for one.
        algorithm = setup.algorithm_name if setup.algorithm.takes_metric else "kmedoids"
        self.workspace.change(algorithm=algorithm, metric=link.toString())


def _name(reading: Reading) -> str:
    return f"{reading.measure.label}" + (f" (p = {reading.order:g})" if reading.order else "")


def _cells(reading: Reading) -> list[str]:
    measure = reading.measure
    return [
        f'<a href="{measure.name}">{rich(_name(reading))}</a>',
        signed(reading.distance),
        signed(1 - reading.distance) if measure.similarity else "",
        "0–∞" if reading.farthest == math.inf else f"0–{signed(reading.farthest)}",
        rich(SCALE.options[reading.scale]),
    ]


def _note(text: Text) -> str:
    return f'<p class="note">{rich(text)}</p>'


def _table(rows: Iterable[str]) -> str:
    """Not the full width, which can round up and bring a scroll bar."""
    return f'<table width="99%" cellspacing="0" cellpadding="2">{"".join(rows)}</table>'


def _table_row(cells: Iterable[str], style: str = "") -> str:
    """`cells` are HTML. The first is a name and the others are numbers."""
    name, *numbers = cells
    rest = "".join(f'<td class="{style}" align="right">{cell}</td>' for cell in numbers)
    return f'<tr><td class="{style}">{name}</td>{rest}</tr>'


def _styles(scale: float) -> str:
    look = theme()
    return f"""
        p {{ margin-top: 6px; margin-bottom: 6px; }}
        td, .note {{ font-size: {look.pixels(12 * scale)}px; }}
        td {{ white-space: nowrap; padding: {round(2 * scale**2)}px 2px; }}
        table {{ margin-top: 4px; }}
        a {{ color: {look.accent}; text-decoration: none; }}
        .note, .head {{ color: {look.muted}; }}
        .head {{ white-space: normal; vertical-align: bottom; background-color: {look.window}; }}
        .strong {{ background-color: {look.tint}; font-weight: 600; }}
    """

"""Points that are singled out in every view."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from clustviz.core.arrays import Ints
from clustviz.playback.state import PlayerState


class RowSelection(QObject):
    """It holds rows of the table, in the order given, so that it outlives a rerun."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: Ints = np.empty(0, np.intp)  # or columns, where those are clustered

    def set_rows(self, rows: ArrayLike) -> None:
        rows = np.array(rows, np.intp, ndmin=1)
        if not np.array_equal(rows, self.rows):
            self.rows = rows
            self.changed.emit()

    def clear(self) -> None:
        self.set_rows([])

    def set_points(self, state: PlayerState, points: ArrayLike) -> None:
        if state.projection:
            prepared, chosen = state.projection.space.prepared, np.array(points, np.intp, ndmin=1)
            self.set_rows(chosen if prepared.by_columns else prepared.rows[chosen])

    def points(self, state: PlayerState) -> Ints:
        if not state.projection:
            return self.rows[:0]
        prepared = state.projection.space.prepared
        if prepared.by_columns:
            return self.rows[self.rows < len(prepared.points)]
        return prepared.points_of(self.rows)

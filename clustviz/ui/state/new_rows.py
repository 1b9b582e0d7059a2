"""The scene's new rows, assigned in the background by the active pane's finished run."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from clustviz.analysis.prediction import Prediction, predict
from clustviz.core.errors import InputError
from clustviz.data.table import Table
from clustviz.scene.run import Run
from clustviz.ui.kit.latest_worker import LatestWorker


class NewRows(QObject):
    changed = Signal()
    fileWanted = Signal()
    clipboardWanted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.outcome: Prediction | InputError | None = None
        self._worker = LatestWorker(self)

    @property
    def prediction(self) -> Prediction | None:
        return self.outcome if isinstance(self.outcome, Prediction) else None

    def follow(self, run: Run, rows: Table | None) -> None:
        if self.outcome is not None and (run, rows) != self._worker.subject:
            self._take(None)
        if rows is None or run.outcome is None:
            self._worker.drop()
        else:
            self._worker.request((run, rows), partial(predict, run, rows), self._take, self._take)

    def _take(self, outcome: Prediction | InputError | None) -> None:
        self.outcome = outcome
        self.changed.emit()

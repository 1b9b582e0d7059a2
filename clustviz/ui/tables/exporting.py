"""What to write beside each row's cluster."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from clustviz.core.messages import msg
from clustviz.export.rows import most_components
from clustviz.scene.run import Run
from clustviz.ui.kit.dialogs import Dialog, push_button
from clustviz.ui.kit.text import caption, tooltip
from clustviz.ui.kit.widgets import column, label, row

_SLOW_SILHOUETTE = 50_000  # points


class ExportOptions(Dialog):
    """`export` is given whether to add the silhouette, and how many principal components."""

    def __init__(self, window: QWidget, run: Run, export: Callable[[bool, int], object]) -> None:
        super().__init__(window, msg("Export rows with clusters"), 440)
        self._export = export
        space = run.prepare()
        self.silhouette = QCheckBox(caption(msg("Add each row's silhouette")))
        self.scores = QCheckBox(caption(msg("Add the scores on the first principal components:")))
        self.components = QSpinBox(minimum=1, maximum=max(1, most_components(run)), value=2)
        self.components.setAccessibleName(str(msg("First PCs")))
        self.components.setEnabled(False)
        self.scores.toggled.connect(self.components.setEnabled)
        if not most_components(run):
            self.scores.setEnabled(False)
            self.scores.setToolTip(
                tooltip(msg("Principal components need a distance measure for numeric columns."))
            )
        notes = [
            msg(
                "Every row and column is written, with the cluster from the end of the run: "
                "−1 for noise, and −2 for a row that was left out."
            )
        ]
        if len(space) > _SLOW_SILHOUETTE:
            notes.append(
                msg(
                    "The silhouette needs the distance between every pair of rows, "
                    "so it will be slow."
                )
            )
        self.go = push_button(msg("Export…"), self._accept, primary=True)
        self.setLayout(
            column(
                *(label(note, "note") for note in notes),
                self.silhouette,
                row(self.scores, self.components, None),
                self.cancel_or(self.go),
                spacing=10,
                margin=14,
            )
        )

    def _accept(self) -> None:
        choice = self.silhouette.isChecked(), self.components.value() * self.scores.isChecked()
        self.accept()
        self._export(*choice)

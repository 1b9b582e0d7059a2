"""Choosing what goes in the report, and writing notes for it. The scene keeps both."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from clustviz.core.messages import msg
from clustviz.handouts.draft import Subject
from clustviz.handouts.report.contents import Item, contents
from clustviz.ui.export.figures import charts_of
from clustviz.ui.kit.dialogs import Dialog, push_button
from clustviz.ui.kit.text import tooltip
from clustviz.ui.kit.widgets import check_box, clear, column, framed, label, row, scrolling
from clustviz.ui.state.workspace import Workspace

_ALWAYS = msg("Every report describes the data, what was left out, and the method.")
_NO_RESULT = msg("There is no result to export yet.")


class ReportDialog(Dialog):
    """Every change goes into the scene at once, so closing it in any way loses nothing.

    `export` is given the possible contents, and says whether the user chose a file.
    """

    def __init__(
        self, window: QWidget, workspace: Workspace, export: Callable[[list[Item]], bool]
    ) -> None:
        super().__init__(window, msg("Report"), 820, 500)
        self._workspace, self._export = workspace, export
        self._items: list[Item] = []
        self._session = object()  # what is typed in one field undoes as one step
        self.boxes: dict[str, QCheckBox] = {}

        plan = workspace.scene.report
        self.title, self.notes = QLineEdit(plan.title), QPlainTextEdit(plan.notes)
        self.title.setAccessibleName(str(msg("Title")))
        self.title.setPlaceholderText(str(msg("Optional")))
        self.title.textEdited.connect(lambda text: self._change("title", text))
        self.notes.setAccessibleName(str(msg("Your notes")))
        self.notes.setPlaceholderText(
            str(msg("What do the results mean? Your notes are saved with the scene."))
        )
        self.notes.moveCursor(QTextCursor.MoveOperation.End)
        self.notes.setTabChangesFocus(True)
        self.notes.textChanged.connect(lambda: self._change("notes", self.notes.toPlainText()))
        writing = column(
            label(msg("Title"), "heading"),
            self.title,
            label(msg("Your notes"), "heading"),
            self.notes,
        )
        self._figures, self._tables = column(spacing=5), column(spacing=5)
        lists = row(
            column(label(msg("Figures"), "heading"), self._figures, None),
            column(label(msg("Tables"), "heading"), self._tables, None),
            spacing=12,
        )
        sides = row(writing, scrolling(framed(lists)), spacing=18)
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        self.status = label(style="note")
        self.go = push_button(msg("Export…"), self._accept, primary=True)
        self.go.setDefault(True)
        last = row(self.status, push_button(msg("Close"), self.reject), self.go)
        last.setStretch(0, 1)
        self.setLayout(column(sides, last, spacing=12, margin=16))
        workspace.playerChanged.connect(self._offer)
        self._offer()
        self.notes.setFocus()

    def _offer(self) -> None:
        """The choices depend on the result, which may still be on its way."""
        workspace = self._workspace
        state, scene = workspace.state, workspace.scene
        is_ready = not workspace.player.busy and state.run.outcome is not None
        self.go.setEnabled(is_ready)
        self.status.setText(str(_ALWAYS if is_ready else _NO_RESULT))
        clear(self._figures)
        clear(self._tables)
        self._items, self.boxes = contents(charts_of(state)) if is_ready else [], {}
        subject = Subject(scene, state.run)
        for item in self._items:
            box = self.boxes[item.name] = check_box(item.label, partial(self._choose, item.name))
            box.setChecked(item.is_in(subject, scene.report))
            if reason := item.obstacle(subject):
                box.setEnabled(False)
                box.setToolTip(tooltip(reason))
            (self._figures if item.is_figure else self._tables).addWidget(box)

    def _choose(self, name: str, chosen: bool) -> None:
        self._change("choices", {**self._workspace.scene.report.choices, name: chosen})

    def _change(self, field: str, value: Any) -> None:
        scene = self._workspace.scene
        gesture: Hashable = self._session, field
        plan = replace(scene.report, **{field: value})
        self._workspace.propose(replace(scene, report=plan), gesture=gesture)

    def _accept(self) -> None:
        if self._export(self._items):
            self.accept()

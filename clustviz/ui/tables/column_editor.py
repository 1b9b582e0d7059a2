"""Changing the kind, role and order of columns. Each change applies at once, and can be undone."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QListWidget, QTableView, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg, plural
from clustviz.core.parameters import Choice
from clustviz.data.column_edits import with_kind, with_order, with_role
from clustviz.data.table import KINDS, ROLES, Column, Kind, Role, Table
from clustviz.playback.worker import Worker
from clustviz.ui.canvas.layers.colouring import CLASSES
from clustviz.ui.kit.dialogs import Dialog, Problem, Progress, push_button
from clustviz.ui.kit.form import Form
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import check_box, column, framed, label, row, show_lines
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.listing import Listing, Part, listing_view

_KIND = Choice(
    "kind",
    msg("Kind"),
    msg("What the values are, which decides how they are compared."),
    None,
    {kind.value: title for kind, title in KINDS.items()},
)
_ROLE = Choice(
    "role",
    msg("Role"),
    msg("What the column is for. Only features are clustered."),
    None,
    {role.value: title for role, title in ROLES.items()},
)
_MEANINGS = {
    Kind.NUMERIC: msg("Numbers, compared by their differences."),
    Kind.BINARY: msg("Absent or present, for Gower and the binary measures."),
    Kind.CATEGORICAL: msg("Categories with no order. Only the Gower distance can compare them."),
    Kind.ORDINAL: msg("Categories with an order, compared by their ranks."),
    Kind.TEXT: msg("Names, dates or free text."),
}
_ORDERS = {Kind.ORDINAL: msg("From lowest to highest"), Kind.BINARY: msg("Absent, then present")}
_WIDTHS = {Part.NAME: 180, Part.KIND: 95, Part.ROLE: 100, Part.MISSING: 68, Part.EXAMPLES: 0}


class ColumnEditor(Dialog):
    def __init__(self, window: QWidget, workspace: Workspace, first: int = 0) -> None:
        super().__init__(window, msg("Columns"), 920, 440)
        self._workspace, self._worker = workspace, Worker(self)
        self._listing = Listing(self, workspace)
        self.view = listing_view(self._listing, _WIDTHS)
        self.view.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self._title, self._meaning = label(style="heading"), label(style="note")
        self.form = Form(self._set)
        self.problem = Problem()
        self._order_title, self.levels = label(style="heading"), QListWidget()
        self.levels.setAccessibleName(str(msg("Order")))
        self.levels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.levels.model().rowsMoved.connect(self._reorder)
        self.up = push_button(msg("Move up"), partial(self._move, -1))
        self.down = push_button(msg("Move down"), partial(self._move, 1))
        self._order = framed(column(self._order_title, self.levels, row(self.up, self.down)))
        self.show_label = check_box(
            msg("Colour the points by the known label"), partial(workspace.set_switch, CLASSES)
        )
        self._lay_out()
        self.view.selectRow(first)
        self.view.selectionModel().selectionChanged.connect(self._refresh)
        workspace.sceneChanged.connect(self._refresh)
        self._refresh()

    def _lay_out(self) -> None:
        parts = column(self._title, self.form, self._meaning, self.problem, self._order, None)
        parts.setStretchFactor(self._order, 100)
        side = framed(parts)
        side.setFixedWidth(theme().pixels(250))
        buttons = row(
            self.show_label,
            Progress(self._worker, msg("Working…")),
            None,
            push_button(msg("Done"), self.accept, primary=True),
        )
        self.setLayout(column(row(self.view, side, spacing=16), buttons, spacing=10, margin=14))

    @property
    def _chosen(self) -> list[Column]:
        rows = sorted(index.row() for index in self.view.selectionModel().selectedRows())
        return [self._listing.columns[row] for row in rows]

    def _refresh(self) -> None:
        chosen, workspace = self._chosen, self._workspace
        many = plural("{n} column", "{n} columns", n=len(chosen))
        self._title.setText(chosen[0].name[:200] if len(chosen) == 1 else str(many))
        kinds, roles = {c.kind for c in chosen}, {c.role for c in chosen}
        kind, role = (each.pop() if len(each) == 1 else None for each in (kinds, roles))
        values = {"kind": kind and kind.value, "role": role and role.value}
        self.form.show_values((_KIND, _ROLE), values)
        self.form.setEnabled(bool(chosen))
        show_lines(self._meaning, [_MEANINGS[Kind(kind)]] if kind else [])
        self.problem.hide()
        orderable = len(chosen) == 1 and kind in _ORDERS and len(chosen[0].levels) > 1
        self._order.setVisible(orderable)
        if orderable and list(chosen[0].levels) != self._listed_levels():
            self.levels.clear()
            self.levels.addItems(chosen[0].levels)
            self.levels.setCurrentRow(0)
        if orderable:
            self._order_title.setText(str(_ORDERS[chosen[0].kind]))
        self.show_label.setEnabled(workspace.scene.table.classes is not None)
        self.show_label.setChecked(workspace.is_on(CLASSES))

    def _set(self, name: str, value: Any, gesture: Hashable) -> None:
        chosen = self._chosen
        if name == _ROLE.name:
            self._revise(lambda table: with_role(table, [c.name for c in chosen], Role(value)))
        else:
            self._revise(
                lambda t: t.with_columns(with_kind(t[c.name], Kind(value)) for c in chosen)
            )

    def _listed_levels(self) -> list[str]:
        return [self.levels.item(row).text() for row in range(self.levels.count())]

    def _move(self, step: int) -> None:
        place = self.levels.currentRow()
        if 0 <= place + step < self.levels.count():
            self.levels.insertItem(place + step, self.levels.takeItem(place))
            self.levels.setCurrentRow(place + step)
            self._reorder()

    def _reorder(self) -> None:
        name, levels = self._chosen[0].name, self._listed_levels()
        self._revise(lambda table: table.with_columns([with_order(table[name], levels)]))

    def _revise(self, change: Callable[[Table], Table]) -> None:
        self._worker.finish()  # a change builds on the one before it
        self._worker.start(partial(change, self._workspace.scene.table), self._apply, self._refuse)

    def _apply(self, table: Table) -> None:
        self._workspace.propose(self._workspace.scene.with_table(table))

    def _refuse(self, error: InputError) -> None:
        self._refresh()
        self.problem.report(error)

    def done(self, result: int) -> None:
        self._worker.finish()
        super().done(result)

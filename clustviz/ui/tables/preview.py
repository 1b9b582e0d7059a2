"""How a file is read: the options, the first rows as they stand, and the table that results."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.core.parameters import Choice, Parameter
from clustviz.data.reading import read_source
from clustviz.data.reading.options import (
    ENCODING,
    NO_HEADER,
    OPTIONS,
    PIXELS,
    SHEET,
    SPELLINGS,
    Source,
    header_rows,
    header_text,
)
from clustviz.data.table import Table
from clustviz.playback.worker import Worker
from clustviz.ui.kit.dialogs import Dialog, Problem, Progress, push_button
from clustviz.ui.kit.form import Form
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, column, framed, label, row, scrolling
from clustviz.ui.tables.grids import Cells, Data, GridModel, Index, fit_columns, set_up

_MOST_NOTES = 30


class _Head(GridModel):
    """The file's first rows, with those of the header tinted."""

    source = Source("")

    def show(self, source: Source) -> None:
        self.source = source
        self.reshape(len(source.head), max(map(len, source.head), default=0))

    @property
    def header(self) -> range:
        return header_rows(self.source.options.get("header", NO_HEADER))

    def cell(self, row: int, column: int, role: int) -> Any:
        if role == Data.DisplayRole:
            return "".join(self.source.head[row][column : column + 1])
        return QColor(theme().tint) if role == Data.BackgroundRole and row in self.header else None

    def heading(self, column: int, role: int) -> Any:
        return None


class Preview(Dialog):
    """`table` is what `source` gave, if it could be read. `use` is given the table chosen."""

    def __init__(
        self, window: QWidget, source: Source, table: Table | None, use: Callable[[Table], object]
    ) -> None:
        super().__init__(window, msg("How {name} is read", name=source.name), 1000, 620)
        self._source, self._use = source, use
        self._table: Table | None = None
        self._worker = Worker(self)
        self._head, self._cells = _Head(self), Cells(self)
        self.form = Form(self._set)
        self.notes = label(style="note")
        self.problem = Problem()
        self._again = button(msg("Detect everything again"), partial(self._read, {}))
        self.use_button = push_button(msg("Use this table"), self._accept, primary=True)
        self.head_view = set_up(QTableView(), self._head, msg("In the file"))
        self.head_view.horizontalHeader().hide()
        self.head_view.clicked.connect(self._pick_header)
        self.view = set_up(QTableView(), self._cells, msg("As read"))
        self._lay_out()
        self._show_options()
        if table is None:
            self._read(source.given)
        else:
            self._show(table)
            self.use_button.setEnabled(False)

    def _lay_out(self) -> None:
        hint = msg("Click a row to make it the header; Shift-click to add more rows.")
        title = row(
            label(msg("In the file"), "heading", wrap=False), None, label(hint, "note", wrap=False)
        )
        self._raw = framed(column(title, self.head_view))
        grids = column(self.problem, self._raw, label(msg("As read"), "heading"), self.view)
        grids.setStretchFactor(self._raw, 2)
        grids.setStretchFactor(self.view, 3)
        notes = scrolling(framed(column(self.notes, None)))
        side = framed(
            column(label(msg("Options"), "heading"), self.form, row(self._again, None), notes)
        )
        side.setFixedWidth(theme().pixels(280))
        buttons = row(
            Progress(self._worker, msg("Reading…")),
            None,
            push_button(msg("Cancel"), self.reject),
            self.use_button,
        )
        self.setLayout(column(row(side, grids, spacing=16), buttons, spacing=10, margin=14))

    def _set(self, name: str, value: Any, gesture: Hashable = None) -> None:
        # Another sheet has its own layout.
        kept = {} if name == SHEET.name else self._source.given
        self._read({**kept, name: value})

    def _pick_header(self, index: Index) -> None:
        rows = [index.row()]
        if QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier:
            rows += self._head.header
        chosen = range(min(rows), max(rows) + 1)
        self._set("header", NO_HEADER if chosen == self._head.header else header_text(chosen))

    def _read(self, given: Any) -> None:
        self._source = replace(self._source, given=given)
        self.use_button.setEnabled(False)
        self._show_options()
        self._worker.start(partial(read_source, self._source), self._show, self._refuse)

    def _show(self, table: Table) -> None:
        assert isinstance(table.source, Source)
        self._table, self._source = table, table.source
        self.problem.hide()
        self._head.show(table.source)
        self._cells.show(table)
        fit_columns(self.head_view, self._head)
        fit_columns(self.view, self._cells)
        self.notes.setText("\n\n".join(map(str, table.notes[:_MOST_NOTES])))
        self.use_button.setEnabled(True)
        self._show_options()

    def _refuse(self, error: InputError) -> None:
        self.problem.report(error)
        self._cells.show(Table(()))
        self.notes.clear()

    def _show_options(self) -> None:
        source = self._source
        parameters = [self._offered(option) for option in OPTIONS if self._applies(option)]
        values = {option.name: source.given.get(option.name) for option in OPTIONS}
        unset = {option.name: msg("none") for option in SPELLINGS}
        self.form.show_values(parameters, values, {**source.options, **unset})
        self._again.setVisible(any(values.values()))
        self._raw.setVisible(bool(source.head))

    def _applies(self, option: Parameter) -> bool:
        if self._table is None:  # nothing is known about the file yet
            return option not in (SHEET, PIXELS)
        is_of_cells = option in SPELLINGS and self._table.photo is None
        return is_of_cells or option.name in self._source.options

    def _offered(self, option: Parameter) -> Parameter:
        """With the choices that only this file has."""
        names: Any = {name: name for name in self._source.sheets}
        if option is SHEET:
            return Choice(option.name, option.label, option.help, None, names)
        if option is ENCODING and (used := self._source.options.get(option.name)):
            return replace(
                ENCODING, options={**ENCODING.options, used: ENCODING.options.get(used, used)}
            )
        return option

    def _accept(self) -> None:
        if self._table is not None:
            self._use(self._table)
        self.accept()

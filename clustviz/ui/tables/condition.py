"""Leaving rows out, or bringing them back, by a condition on a column."""

import numpy as np
from PySide6.QtWidgets import QComboBox, QWidget

from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Choice
from clustviz.data.row_choice import ORDER_TESTS, TESTS, rows_where
from clustviz.ui.kit.dialogs import Dialog, push_button
from clustviz.ui.kit.fields import ChoiceField
from clustviz.ui.kit.widgets import column, combo_box, label, row
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.edits import set_left_out

_TEST = Choice("test", msg("Condition"), msg("How the value in each row is tested."), None, TESTS)
_NO_ORDER = dict.fromkeys(ORDER_TESTS, msg("The values of this column have no order."))
_MOST_OFFERED = 200


class ConditionDialog(Dialog):
    def __init__(self, window: QWidget, workspace: Workspace, first: int) -> None:
        super().__init__(window, msg("Leave rows out"), 560)
        self._workspace, self._table = workspace, workspace.scene.table
        self._rows: Ints = np.empty(0, np.intp)
        self.column, self.value = combo_box(msg("Column")), combo_box(msg("Value"))
        self.column.addItems([each.name for each in self._table.columns])
        self.column.setCurrentIndex(first)
        self.test = ChoiceField(_TEST, lambda *_: self._count())
        self.value.setEditable(True)
        self.value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.value.setCompleter(None)  # type: ignore[arg-type]  # it would use up an Enter
        self.outcome = label(style="note")
        self.go = push_button(msg("Leave out"), lambda: self._apply(True), primary=True)
        self.back = push_button(msg("Bring back"), lambda: self._apply(False))
        buttons = self.cancel_or(self.go)
        buttons.insertWidget(0, self.back)
        condition = row(self.column, self.test, self.value)
        for place in range(condition.count()):
            condition.setStretch(place, 1)
        title = label(msg("Rows that are left out stay in the table, but are not clustered."))
        self.setLayout(column(title, condition, self.outcome, buttons, spacing=10, margin=14))
        self.column.activated.connect(self._offer_values)
        self.value.editTextChanged.connect(self._count)
        self._offer_values()
        self.value.setFocus()

    def _offer_values(self) -> None:
        chosen = self._table.columns[self.column.currentIndex()]
        has_order = chosen.is_quantity or chosen.holds_numbers
        self.test.forbid({} if has_order else _NO_ORDER)
        self.test.show_value("above" if chosen.holds_numbers else "is")
        self.value.clear()
        self.value.addItems(chosen.levels[:_MOST_OFFERED])
        self._count()

    def _count(self) -> None:
        chosen = self._table.columns[self.column.currentIndex()]
        test, text = self.test.box.currentData(), self.value.currentText().strip()
        self.value.setEnabled(test != "missing")
        outcome: Message
        try:
            self._rows = rows_where(chosen, test, text)
            outcome = plural(
                "{n} of the {all} rows meets this condition.",
                "{n} of the {all} rows meet this condition.",
                n=len(self._rows),
                all=len(self._table),
            )
        except InputError as error:
            self._rows, outcome = self._rows[:0], error.message if text else msg("Type a value.")
        self.outcome.setText(str(outcome))
        are_out = np.isin(self._rows, self._table.excluded)
        self.go.setEnabled(not are_out.all())
        self.back.setEnabled(bool(are_out.any()))

    def _apply(self, left_out: bool) -> None:
        set_left_out(self._workspace, self._rows, left_out)
        self.accept()

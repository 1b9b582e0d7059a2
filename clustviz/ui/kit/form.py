"""A form made from declared parameters."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from clustviz.core.parameters import Parameter, Values
from clustviz.ui.kit.fields import Field, field_for
from clustviz.ui.kit.text import tooltip
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import clear, label

_LABEL_WIDTH = 82


class Form(QWidget):
    """`edit` is given the parameter's name, the new value and the gesture that set it."""

    def __init__(self, edit: Callable[[str, Any, Hashable], object]) -> None:
        super().__init__()
        self._edit = edit
        self._parameters: Sequence[Parameter] = ()
        self._labels: dict[str, QLabel] = {}
        self.fields: dict[str, Field] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(5)
        self._grid.setColumnStretch(1, 1)

    def show_values(
        self, parameters: Sequence[Parameter], values: Values, automatic: Values | None = None
    ) -> None:
        if list(parameters) != list(self._parameters):
            self._build(parameters)
        self.setVisible(bool(parameters))
        for parameter in parameters:
            name = parameter.name
            self.fields[name].show_value(values[name], (automatic or {}).get(name))
            self.set_enabled(name, parameter.applies(values))

    def set_enabled(self, name: str, enabled: bool) -> None:
        self.fields[name].setEnabled(enabled)
        self._labels[name].setEnabled(enabled)

    def _take(self, name: str, value: Any, gesture: Hashable) -> None:
        """A field that is being removed offers what was half typed in it, which no longer fits."""
        if name in self.fields:
            self._edit(name, value, gesture)

    def _build(self, parameters: Sequence[Parameter]) -> None:
        focused = next((name for name, f in self.fields.items() if f.editor.hasFocus()), None)
        self._parameters, self.fields, self._labels = parameters, {}, {}
        clear(self._grid)
        for line, parameter in enumerate(parameters):
            name = self._labels[parameter.name] = label(parameter.label)
            name.setToolTip(tooltip(parameter.help))
            name.setFixedWidth(theme().pixels(_LABEL_WIDTH))
            field = field_for(parameter, partial(self._take, parameter.name))
            self.fields[parameter.name] = field
            self._grid.addWidget(name, line, 0)
            self._grid.addWidget(field, line, 1)
            if parameter.name == focused:  # or else the focus would move to another control
                field.setFocus()

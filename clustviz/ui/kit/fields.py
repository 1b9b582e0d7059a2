"""One editor for each kind of parameter."""

import math
from collections.abc import Callable, Hashable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QLineEdit, QSlider, QSpinBox, QStyle, QWidget

from clustviz.core.messages import Message, msg
from clustviz.core.parameters import Boolean, Choice, ChoiceOrPoints, Integer, Number, Parameter
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import Text, tooltip
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.wheel import turn_or_scroll
from clustviz.ui.kit.widgets import check_box, column, combo_box, forbid_item

BY_HAND = "by hand"

Edit = Callable[[Any, Hashable], object]  # takes the new value, and the gesture that set it

SLIDER_HANDLE = 14  # pixels, as in window.qss

_SLIDER_STEPS = 200


class Slider(QSlider):
    """A click on the groove goes straight there."""

    def __init__(self, name: Text) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(str(name))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            handle = theme().pixels(SLIDER_HANDLE)
            x, span = round(event.position().x() - handle / 2), self.width() - handle
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), x, span))

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    @guarded
    def wheelEvent(self, event: QWheelEvent) -> None:
        turn_or_scroll(self, event, super().wheelEvent)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowBlocked:  # a dialog would swallow the mouse release
            self.setSliderDown(False)
        return super().event(event)


class Field(QWidget):
    def __init__(self, parameter: Parameter, *editors: QWidget) -> None:
        super().__init__()
        self.setObjectName(parameter.name)
        self.editor = editors[0]
        self.editor.setAccessibleName(str(parameter.label))
        self.setToolTip(tooltip(parameter.help))
        self.setFocusProxy(self.editor)
        self.setLayout(column(*editors, spacing=2))

    def show_value(self, value: Any, automatic: Any = None) -> None:
        """`automatic` is what the run used in place of None. What is being typed stays."""
        raise NotImplementedError


def _automatic_text(value: Any) -> str:
    if isinstance(value, Message):  # here None has a fixed meaning, such as "All rows"
        return str(value)
    return str(msg("auto") if value is None else msg("auto: {value}", value=value))


class ChoiceField(Field):
    def __init__(self, parameter: Choice, edit: Edit) -> None:
        self.box = combo_box(parameter.label)
        super().__init__(parameter, self.box)
        for name, title in parameter.options.items():
            self.box.addItem(str(title), name)
        if isinstance(parameter, ChoiceOrPoints):
            self.box.addItem(str(msg("Placed by hand")), BY_HAND)
        self.box.activated.connect(lambda: edit(self.box.currentData(), None))

    def show_value(self, value: Any, automatic: Any = None) -> None:
        name = BY_HAND if isinstance(value, tuple) else value or automatic
        self.box.setCurrentIndex(self.box.findData(name))

    def forbid(self, reasons: Mapping[str, Text]) -> None:
        """Disable these options, each with its reason."""
        for index in range(self.box.count()):
            forbid_item(self.box, index, reasons.get(self.box.itemData(index)))


class BooleanField(Field):
    def __init__(self, parameter: Boolean, edit: Edit) -> None:
        self.box = check_box("", lambda checked: edit(checked, None))
        super().__init__(parameter, self.box)

    def show_value(self, value: Any, automatic: Any = None) -> None:
        self.box.setChecked(bool(value))


class IntegerField(Field):
    """Where the default is None, one step below the lowest value stands for it."""

    def __init__(self, parameter: Integer, edit: Edit) -> None:
        self.box = _SpinBox()
        self.box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # not by the wheel
        self.box.setKeyboardTracking(False)
        self.box.lineEdit().setTextMargins(7, 0, 0, 0)
        super().__init__(parameter, self.box)
        self._low, self._optional = parameter.low, parameter.default is None
        self.box.setRange(parameter.low - self._optional, min(parameter.high, 2**31 - 1))
        self.box.valueChanged.connect(
            lambda value: edit(value if value >= self._low else None, self)
        )

    def show_value(self, value: Any, automatic: Any = None) -> None:
        box, shown = self.box, self._low - 1 if value is None else value
        with QSignalBlocker(box):
            if box.hasFocus() and box.lineEdit().isModified() and box.value() == shown:
                return
            box.setMinimum(self._low - (self._optional or value is None))
            box.setSpecialValueText(_automatic_text(automatic) if box.minimum() < self._low else "")
            box.automatic = (
                automatic if value is None and not isinstance(automatic, Message) else None
            )
            box.setValue(min(shown, box.maximum()))


class _SpinBox(QSpinBox):
    automatic: int | None = None  # the arrows step from here while the value is automatic

    @guarded
    def stepBy(self, steps: int) -> None:
        self.setValue((self.value() if self.automatic is None else int(self.automatic)) + steps)

    @guarded
    def wheelEvent(self, event: QWheelEvent) -> None:
        turn_or_scroll(self, event, super().wheelEvent)

    def stepEnabled(self) -> QSpinBox.StepEnabledFlag:
        flags = QSpinBox.StepEnabledFlag
        both = flags.StepUpEnabled | flags.StepDownEnabled
        return super().stepEnabled() if self.automatic is None else both


class TextField(Field):
    """Any value that the command line could take as text. Left empty, it is the default."""

    def __init__(self, parameter: Parameter, edit: Edit, *others: QWidget) -> None:
        self.line = QLineEdit()
        super().__init__(parameter, self.line, *others)
        self._edit, self._shown = edit, None
        self.line.editingFinished.connect(self._commit)

    def show_value(self, value: Any, automatic: Any = None) -> None:
        self.line.setPlaceholderText(_automatic_text(automatic))
        if value != self._shown or not self.line.isModified():
            text = f"{value:.10g}" if isinstance(value, float) else str(value)
            self.line.setText("" if value in (None, ()) else text)
        self._shown = value

    def _commit(self) -> None:
        if self.line.isModified():
            self.line.setModified(False)  # or losing the focus would apply it again
            self._edit(self.line.text().strip() or None, None)


class SliderField(TextField):
    def __init__(self, parameter: Number, edit: Edit) -> None:
        assert parameter.slider is not None
        self.slider = Slider(parameter.label)
        super().__init__(parameter, edit, self.slider)
        self._low, high = parameter.slider
        self._ratio = (high / self._low) ** (1 / _SLIDER_STEPS)
        self.slider.setRange(0, _SLIDER_STEPS)
        self.slider.valueChanged.connect(self._slide)

    def show_value(self, value: Any, automatic: Any = None) -> None:
        super().show_value(value, automatic)
        if (current := value or automatic) and not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(
                    round(min(math.log(current / self._low, self._ratio), _SLIDER_STEPS))
                )

    def _slide(self, position: int) -> None:
        self._edit(float(f"{self._low * self._ratio**position:.3g}"), self)


def field_for(parameter: Parameter, edit: Edit) -> Field:
    match parameter:
        case Choice():
            return ChoiceField(parameter, edit)
        case Boolean():
            return BooleanField(parameter, edit)
        case Integer():
            return IntegerField(parameter, edit)
        case Number(slider=(_, _)):
            return SliderField(parameter, edit)
    return TextField(parameter, edit)

"""The few kinds of widget that the window is made of. Styles are named in window.qss."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import qtawesome
from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence, QStandardItemModel, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import Text, caption, tooltip
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.typed_text import apply_typed_text
from clustviz.ui.kit.wheel import turn_or_scroll

Box = TypeVar("Box", bound=QBoxLayout)
Named = TypeVar("Named", bound=QObject)
Part = QWidget | QLayout | None  # None is a stretch
Key = str | QKeySequence.StandardKey

ANY_SIZE = 2**24 - 1  # Qt's own limit on a widget's width and height
AFTER_GROUP = " ▸ "  # in a choice such as "Table ▸ Rows"

_WIDEST_LIST = 420  # pixels


def named(thing: Named, name: str) -> Named:
    thing.setObjectName(name)
    return thing


@cache
def _icon_font() -> qtawesome.IconicFont:
    """One font alone: `qtawesome.icon` loads twelve, and on Windows installs them permanently."""
    folder = Path(qtawesome.__file__).parent / "fonts"
    charmap, font = sorted(folder.glob("materialdesignicons6-*"), key=lambda file: file.suffix)
    return qtawesome.IconicFont(("mdi6", font.name, charmap.name, folder))


def icon(name: str, colour: str | None = None) -> QIcon:
    """One of the Material Design icons."""
    return cast(
        QIcon,
        _icon_font().icon(
            f"mdi6.{name}", color=colour or theme().ink, color_disabled=theme().faint
        ),
    )


def label(text: Text = "", style: str = "", *, wrap: bool = True) -> QLabel:
    widget = named(QLabel(str(text), textFormat=Qt.TextFormat.PlainText, wordWrap=wrap), style)
    if wrap:  # a long name must not widen its panel
        widget.setMinimumWidth(1)
    return widget


def show_lines(widget: QLabel, lines: Sequence[Text]) -> None:
    """Fill a label, and hide it if there is nothing to say."""
    widget.setText("\n".join(map(str, lines)))
    widget.setVisible(bool(lines))


def run_command(widget: QWidget, act: Callable[[], object]) -> None:
    apply_typed_text(widget)
    act()


def _sequences(key: Key) -> list[QKeySequence]:
    """A standard key may have several sequences on this system, or none."""
    return [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)


def action(
    parent: QWidget,
    text: Text,
    act: Callable[[], object],
    *keys: Key,
    name: str = "",
    picture: str = "",
    checked: bool | None = None,
) -> QAction:
    """Its keys work anywhere in the window for as long as `parent` is visible."""
    item = named(QAction(caption(text), parent), name)
    item.setShortcuts(list(dict.fromkeys(each for key in keys for each in _sequences(key))))
    if item.shortcuts():
        shortcut = item.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        item.setToolTip(tooltip(f"{text} ({shortcut})"))
    if picture:
        item.setIcon(icon(picture))
    if checked is not None:
        item.setCheckable(True)
        item.setChecked(checked)
    item.triggered.connect(lambda: run_command(parent, act))
    parent.addAction(item)
    return item


def add_groups(menu: QMenu, *groups: Sequence[QAction]) -> None:
    """With a line between one group and the next."""
    for group in groups:
        menu.addSeparator()
        menu.addActions(group)


def actions_of(window: QWidget) -> list[QAction]:
    """Without those of its dialogs, whose keys work only there."""
    dialogs = window.findChildren(QDialog)
    others = {item for dialog in dialogs for item in dialog.findChildren(QAction)}
    return [item for item in window.findChildren(QAction) if item not in others]


def _tool_button(style: str) -> QToolButton:
    widget = named(QToolButton(), style)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def button_for(item: QAction, style: str = "", *, text: bool = True) -> QToolButton:
    widget = _tool_button(style)
    widget.setDefaultAction(item)
    widget.setAccessibleName(item.text())
    widget.setIconSize(QSize(theme().pixels(18), theme().pixels(18)))
    if text:
        widget.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return widget


def button(text: Text, act: Callable[[], object], style: str = "link") -> QToolButton:
    widget = _tool_button(style)
    widget.setText(caption(text))
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.clicked.connect(lambda: run_command(widget, act))
    return widget


def check_box(text: Text, act: Callable[[bool], object]) -> QCheckBox:
    widget = QCheckBox(caption(text))
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: act(widget.isChecked()))
    return widget


def menu_button(text: Text, menu: QMenu) -> QToolButton:
    widget = button(f"{text} ▾", lambda: None)
    widget.setMenu(menu)
    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return widget


class _ComboBox(QComboBox):
    @guarded
    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        """A choice that is too long loses the name of its group, and then its end."""
        super().initStyleOption(option)
        parts = QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField
        room, metrics = self.style().subControlRect(*parts, self).width(), self.fontMetrics()
        if metrics.horizontalAdvance(option.currentText) > room:
            name = option.currentText.rpartition(AFTER_GROUP)[2]
            option.currentText = metrics.elidedText(name, Qt.TextElideMode.ElideRight, room)

    @guarded
    def showPopup(self) -> None:
        """The list is as wide as its choices, however narrow the box."""
        needed = self.view().sizeHintForColumn(0) + theme().pixels(20)
        self.view().setMinimumWidth(min(needed, theme().pixels(_WIDEST_LIST)))
        super().showPopup()

    @guarded
    def wheelEvent(self, event: QWheelEvent) -> None:
        turn_or_scroll(self, event, super().wheelEvent)


def combo_box(name: Text) -> QComboBox:
    """One that takes the width it is given, however long its items."""
    widget = _ComboBox(maxVisibleItems=20, minimumContentsLength=6)
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # not by the wheel
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    widget.setAccessibleName(str(name))
    return widget


def forbid_item(box: QComboBox, index: int, reason: Text | None) -> None:
    """Disable it with this reason, or enable it again if there is none."""
    model = box.model()
    assert isinstance(model, QStandardItemModel)
    model.item(index).setEnabled(not reason)
    model.item(index).setToolTip(tooltip(reason or ""))


def row(*parts: Part, spacing: int = 6, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 6, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def _filled(box: Box, parts: Sequence[Part], spacing: int, margin: int) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def framed(layout: QLayout, style: str = "") -> QFrame:
    frame = named(QFrame(), style)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    """Scrolls up and down when it must; the content always takes the width."""
    area = named(QScrollArea(widgetResizable=True), "plain")
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()

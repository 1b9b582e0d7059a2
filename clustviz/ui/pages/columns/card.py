"""One column's histogram, summary and transform."""

from collections.abc import Callable, Hashable, Mapping

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from clustviz.core.messages import Message, msg, number
from clustviz.core.parameters import Choice
from clustviz.data.column_summary import Summary
from clustviz.data.column_transforms import NO_TRANSFORM, TRANSFORM, TRANSFORMS, ColumnTransform
from clustviz.data.table import Column, Role
from clustviz.ui.kit.fields import ChoiceField
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import caption, shortened, tooltip
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.kit.widgets import button, column, label, row
from clustviz.ui.pages.page import is_on_screen

_CHOICE = Choice(
    TRANSFORM.name,
    TRANSFORM.label,
    msg("It is applied before scaling. Axes, centres and profiles still show the original units."),
    None,
    {name: transform.label for name, transform in TRANSFORMS.items()}
    | {NO_TRANSFORM.name: msg("No transform")},
)
_BARS_HEIGHT = 44  # pixels


def breakable(name: str) -> str:
    """A column's name, which may go on to a new line after an underscore."""
    return shortened(name).replace("_", "_\N{ZERO WIDTH SPACE}")


class _Bars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.counts: list[int] = []
        self.colour = theme().accent
        self.setFixedHeight(theme().pixels(_BARS_HEIGHT))

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        """A bar with even one row is tall enough to see, since it may be an outlier."""
        width, floor = self.width() / max(len(self.counts), 1), self.height() - 1
        with QPainter(self) as painter:
            painter.fillRect(0, floor, self.width(), 1, QColor(theme().faint))
            for place, count in enumerate(self.counts):
                height = count and max(2, floor * count / max(self.counts))
                bar = QRectF(place * width, floor - height, max(width - 1, 1), height)
                painter.fillRect(bar, faded(self.colour, 0.75))


class ColumnCard(QFrame):
    """`transform` is given the names of columns, each with the name of its new transform."""

    def __init__(self, transform: Callable[[Mapping[str, str]], object]) -> None:
        super().__init__()
        self.setObjectName("card")
        self._transform, self._name, self._suggested = transform, "", NO_TRANSFORM
        self.title, self.about = label(), label(style="note")
        self.title.setStyleSheet("font-weight: 600")
        self.choice = ChoiceField(_CHOICE, self._choose)
        self.choice.setFixedWidth(theme().pixels(128))
        self.bars = _Bars()
        self.low, self.scale, self.high = (label(style="note", wrap=False) for _ in range(3))
        self.take_log = button("", lambda: self._choose(self._suggested.name, None))
        top = row(self.title, self.choice)
        top.setStretch(0, 1)
        ends = row(self.low, None, self.scale, None, self.high)
        parts = top, self.bars, ends, self.about, row(self.take_log, None), None
        self.setLayout(column(*parts, spacing=2, margin=8))

    def show_column(
        self,
        shown: Column,
        summary: Summary,
        transform: ColumnTransform,
        suggested: ColumnTransform,
        why_fixed: Message | None,
    ) -> None:
        """`why_fixed` says why the column cannot be transformed, if it cannot."""
        self._name, self._suggested = shown.name, suggested
        self.title.setText(breakable(shown.name))
        self.title.setToolTip(tooltip(shown.name))
        self.choice.show_value(transform.name)
        self.choice.setEnabled(why_fixed is None)
        self.choice.setToolTip(tooltip(why_fixed or _CHOICE.help))
        self.choice.setVisible(is_on_screen(self))
        self.bars.counts = summary.bars.tolist()
        self.bars.colour = theme().accent if shown.role is Role.FEATURE else theme().faint
        self.bars.update()
        for end, value in zip((self.low, self.high), summary.ends or ("", ""), strict=True):
            end.setText(shortened(value, 16) if isinstance(value, str) else number(value))
        spacing = msg("{transform} scale", transform=transform.label)
        self.scale.setText(str(spacing) if summary.is_transformed else "")
        self.about.setText("\n".join(map(str, summary.sentences)))
        advice = msg("Strongly skewed: use {transform}", transform=suggested.label)
        self.take_log.setText(caption(advice))
        self.take_log.setVisible(suggested is not NO_TRANSFORM and is_on_screen(self))

    def _choose(self, name: str, gesture: Hashable) -> None:
        self._transform({self._name: name})

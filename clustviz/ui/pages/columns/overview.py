"""A card for each column, and one click to take the logarithm of all the skewed ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from clustviz.core.messages import Message, msg
from clustviz.data.column_summary import Summary, suggested_log, summarise
from clustviz.data.column_transforms import (
    NO_TRANSFORM,
    TRANSFORM,
    ColumnTransform,
    Setting,
    is_transformable,
    transforms_of,
    with_transform,
)
from clustviz.data.table import Column, Role, Table
from clustviz.distance.measures import Domain
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.latest_worker import LatestWorker
from clustviz.ui.kit.magnify import magnification
from clustviz.ui.kit.text import caption, shortened
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, column, framed, label, row, scrolling
from clustviz.ui.pages.columns.card import ColumnCard
from clustviz.ui.pages.page import is_on_screen
from clustviz.ui.state.workspace import Workspace

_CARDS = 24  # at a time
_LEAST_WIDTH = 270  # pixels, of a card
_MOST_EXAMINED = 300  # features, for skew
_LONGEST_NAME = 14  # characters


@dataclass(frozen=True, eq=False)
class _Look:
    total: int
    cards: list[tuple[Column, Summary, ColumnTransform]]
    logs: dict[str, ColumnTransform]  # for the skewed features that have no transform yet


def _look_at(table: Table, setting: Setting, first: int) -> _Look:
    """The features come first. Names of rows have no distribution to show."""
    columns = (*table.features, *table.with_role(Role.LABEL), *table.with_role(Role.IGNORED))
    count = len(table.features)
    transforms = (*transforms_of(table.features, setting), *[NO_TRANSFORM] * (len(columns) - count))
    pairs = list(zip(columns, transforms, strict=True))
    plain = [c for c, transform in pairs[: min(count, _MOST_EXAMINED)] if transform is NO_TRANSFORM]
    logs = {c.name: log for c in plain if (log := suggested_log(table, c)) is not NO_TRANSFORM}
    cards = [(c, summarise(table, c, own), own) for c, own in pairs[first : first + _CARDS]]
    return _Look(len(columns), cards, logs)


class ColumnsPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._worker = workspace, LatestWorker(self, patience=0.2)
        self._first, self._logs = 0, dict[str, str]()
        self.cards: list[ColumnCard] = []
        self.take_logs = button("", lambda: self._transform(self._logs))
        self._place = label(style="note", wrap=False)
        self.previous = button(msg("Previous"), partial(self._turn, -_CARDS))
        self.next = button(msg("Next"), partial(self._turn, _CARDS))
        self._pager = framed(row(self._place, None, self.previous, self.next, spacing=12))
        self._grid = QGridLayout()
        self._area = scrolling(framed(column(self._grid, None)))
        self.setLayout(column(row(self.take_logs, None), self._area, self._pager, spacing=4))
        for widget in (self.take_logs, self._pager):
            widget.hide()

    def refresh(self, state: PlayerState) -> None:
        table, setup = state.run.table, state.run.setup
        if self._first >= len(table.columns) - len(table.with_role(Role.IDENTIFIER)):
            self._first = 0
        subject = table, setup.values[TRANSFORM.name], self._first
        self._worker.request(
            (subject, setup.metric),
            partial(_look_at, *subject),
            self._show,
            self._workspace.refused.emit,
        )

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _show(self, look: _Look) -> None:
        while len(self.cards) < len(look.cards):
            self.cards.append(ColumnCard(self._transform))
        self._lay_out()
        for place, card in enumerate(self.cards):
            card.setVisible(place < len(look.cards))
        logs = {} if self._why_fixed() else look.logs
        for card, (shown, summary, transform) in zip(self.cards, look.cards, strict=False):
            suggested = logs.get(shown.name, NO_TRANSFORM)
            card.show_column(shown, summary, transform, suggested, self._why_fixed(shown))
        self._logs = {name: log.name for name, log in logs.items()}
        offer = msg("Take the log of all {n} skewed columns", n=len(logs))
        if len(logs) == 1:
            name = shortened(next(iter(logs)), _LONGEST_NAME)
            offer = msg("Take the log of {name}, which is skewed", name=name)
        self.take_logs.setText(caption(offer))
        self.take_logs.setVisible(bool(logs) and is_on_screen(self))
        first, last = self._first + 1, self._first + len(look.cards)
        span = msg("Columns {first} to {last} of {all}", first=first, last=last, all=look.total)
        self._place.setText(str(span))
        self.previous.setEnabled(first > 1)
        self.next.setEnabled(last < look.total)
        self._pager.setVisible(look.total > _CARDS)

    def _why_fixed(self, shown: Column | None = None) -> Message | None:
        measure = self._workspace.scene.setup.measure
        if measure.domain is Domain.BINARY:
            return msg("{metric} takes the columns as they are.", metric=measure.label)
        if shown and not is_transformable(shown):
            return msg("Only a numeric column can be transformed.")
        if shown and shown.role is not Role.FEATURE:
            return msg("This column is not clustered. Tick it in the list of columns first.")
        return None

    def _lay_out(self) -> None:
        width = theme().pixels(_LEAST_WIDTH) * magnification(self._place)
        across = max(1, int(self.width() / width))
        for place, card in enumerate(self.cards):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(place, across))
        for place in range(self._grid.columnCount()):
            self._grid.setColumnStretch(place, place < across)

    def _turn(self, step: int) -> None:
        self._first = max(0, self._first + step)
        self._area.verticalScrollBar().setValue(0)
        self.refresh(self._workspace.state)

    def _transform(self, names: Mapping[str, str]) -> None:
        scene = self._workspace.scene
        setting = scene.setup.values[TRANSFORM.name]
        for name, transform in names.items():
            setting = with_transform(scene.table, setting, name, transform)
        self._workspace.change(transform=setting)

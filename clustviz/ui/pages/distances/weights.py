"""Gower's settings, column by column."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.core.parameters import Number
from clustviz.data.table import Column
from clustviz.distance.formulas import ASYMMETRIC
from clustviz.distance.gower import ASYMMETRIC_COLUMNS, WEIGHT, is_binary
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.fields import TextField
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import check_box, clear, column, framed, label, scrolling
from clustviz.ui.state.workspace import Workspace

_MOST_COLUMNS = 200


class WeightsPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._columns: tuple[Column, ...] = ()
        self._weights: dict[str, float] = {}
        self._asymmetric: dict[str, bool] = {}
        self.fields: dict[str, TextField] = {}
        self.ticks: dict[str, QCheckBox] = {}
        self._grid = QGridLayout()
        self._grid.setColumnStretch(0, 1)
        about = msg(
            "Each column counts in proportion to its weight. An asymmetric column is skipped "
            "when the feature is absent from both rows."
        )
        content = column(label(about, "note"), self._grid, None, margin=4)
        self.setLayout(column(scrolling(framed(content))))

    def refresh(self, state: PlayerState) -> None:
        space = state.run.space
        if not space or self._workspace.player.busy:
            return  # refused settings stay on show, to be put right
        columns, rule = space.prepared.columns, space.rule
        if columns != self._columns:
            self._build(columns)
        names = [feature.name for feature in columns]
        self._weights = dict(zip(names, rule.weights.tolist(), strict=True))
        self._asymmetric = dict(zip(names, (rule.kinds == ASYMMETRIC).tolist(), strict=True))
        for name, field in self.fields.items():
            field.show_value(self._weights[name], 1)
        for name, tick in self.ticks.items():
            tick.setChecked(self._asymmetric[name])

    def _build(self, columns: tuple[Column, ...]) -> None:
        clear(self._grid)
        self._columns, self.fields, self.ticks = columns, {}, {}
        for line, feature in enumerate(columns[:_MOST_COLUMNS]):
            name = feature.name
            title = msg("Weight of {name}", name=name)
            weight = replace(WEIGHT, name=str(title), label=title)  # each field has its own
            field = self.fields[name] = TextField(weight, partial(self._weigh, name, weight))
            field.setFixedWidth(theme().pixels(70))
            self._grid.addWidget(label(name), line, 0)
            self._grid.addWidget(field, line, 1)
            if is_binary(feature):
                self.ticks[name] = check_box(ASYMMETRIC_COLUMNS.label, partial(self._tick, name))
                self._grid.addWidget(self.ticks[name], line, 2)

    def _weigh(self, name: str, weight: Number, typed: str | None, gesture: Hashable) -> None:
        try:
            weights = {**self._weights, name: weight.parse(typed or 1)}
        except InputError as error:
            self._workspace.refused.emit(error)
            return
        uneven = {key: value for key, value in weights.items() if value != 1}
        self._workspace.change(weights=uneven or None)

    def _tick(self, name: str, on: bool) -> None:
        self._asymmetric[name] = on
        names = [key for key, value in self._asymmetric.items() if value]
        self._workspace.change(asymmetric=names or None)

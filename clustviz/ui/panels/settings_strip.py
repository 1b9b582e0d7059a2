"""The main settings in one row, for when the sidebar is hidden."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from clustviz.algorithms.registry import METHOD
from clustviz.core.parameters import Choice, Parameter
from clustviz.data.preparation import SCALE
from clustviz.distance.measures import METRIC
from clustviz.distance.points import default_scale
from clustviz.scene.setup import Setup
from clustviz.ui.kit.fields import ChoiceField, Field, SliderField, field_for
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button_for, clear, framed, label, row
from clustviz.ui.panels.method import edit_setting, invalid_metrics, invalid_options
from clustviz.ui.state.workspace import Workspace

_GAP = 12
_NUMBER_WIDTH, _AUTOMATIC_WIDTH, _SLIDER_WIDTH, _LONGEST_CHOICE = 62, 112, 96, 230


class SettingsStrip(QWidget):
    """Those that do not fit are left to the sidebar, which its first button opens."""

    def __init__(self, workspace: Workspace, all_settings: QAction) -> None:
        super().__init__()
        self._workspace = workspace
        self._named: Sequence[str] = ()
        self._parameters: list[Parameter] = []
        self._items: dict[str, QWidget] = {}
        self.fields: dict[str, Field] = {}
        self._button = button_for(all_settings, "quiet", text=False)
        self._row = row(spacing=_GAP)
        self.setLayout(row(self._button, self._row, None))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme().pixels(28))
        workspace.sceneChanged.connect(self._refresh)
        workspace.playerChanged.connect(self._refresh)

    def keep_in_reach(self, names: Sequence[str]) -> None:
        """These settings are offered even if they are advanced, and are the last to be left out."""
        self._named = names
        self._refresh()
        self._fit()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        scene, run = self._workspace.scene, self._workspace.state.run
        setup = scene.setup
        if (parameters := _offered(setup, self._named)) != self._parameters:
            self._build(parameters)
        values = {**setup.values, METHOD.name: setup.algorithm_name, METRIC.name: setup.metric}
        automatic = {SCALE.name: default_scale(scene.table, setup.measure)}
        if run.outcome and run.setup.algorithm is setup.algorithm:
            automatic |= run.outcome.automatic
        for parameter in parameters:
            field = self.fields[parameter.name]
            field.show_value(values[parameter.name], automatic.get(parameter.name))
            if isinstance(field, ChoiceField) and isinstance(parameter, Choice):
                if parameter is METRIC:
                    field.forbid(invalid_metrics(scene))
                elif parameter in setup.algorithm.parameters:
                    field.forbid(invalid_options(setup, parameter))

    def _build(self, parameters: list[Parameter]) -> None:
        clear(self._row)
        self._parameters, self._items, self.fields = parameters, {}, {}
        for parameter in parameters:
            field = field_for(parameter, partial(edit_setting, self._workspace, parameter.name))
            name = [] if parameter is METHOD else [label(parameter.label, "note", wrap=False)]
            self.fields[parameter.name] = field
            item = self._items[parameter.name] = framed(row(*name, field, spacing=5))
            self._row.addWidget(item)
            _make_compact(field, parameter)
        self._fit()

    def _fit(self) -> None:
        room = self.width() - self._button.sizeHint().width()
        for name in sorted(self._items, key=lambda name: name not in self._named):
            item = self._items[name]
            needed = item.sizeHint().width() + _GAP
            item.setVisible(needed <= room)
            if needed <= room:
                room -= needed


def _offered(setup: Setup, named: Sequence[str]) -> list[Parameter]:
    """The algorithm and its basic settings, the metric and its own, and those that are named."""
    algorithm = setup.algorithm
    method = [] if setup.custom else [METHOD]
    metric = [METRIC] if algorithm.takes_metric else []
    usual = [*method, *algorithm.parameters, *metric, *setup.measure.parameters]
    known = {p.name: p for p in (*method, *metric, *setup.parameters) if p.applies(setup.values)}
    names = dict.fromkeys([*(p.name for p in usual if not p.advanced), *named])
    return [known[name] for name in names if name in known]


def _make_compact(field: Field, parameter: Parameter) -> None:
    pixels, layout = theme().pixels, field.layout()
    assert isinstance(layout, QBoxLayout)
    layout.setDirection(QBoxLayout.Direction.LeftToRight)
    field.editor.ensurePolished()
    if isinstance(field, ChoiceField):
        box = field.box
        texts = map(box.itemText, range(box.count()))
        width = max(map(box.fontMetrics().horizontalAdvance, texts)) + pixels(42)
        box.setFixedWidth(min(width, pixels(_LONGEST_CHOICE)))
    else:
        is_automatic = parameter.default is None
        field.editor.setFixedWidth(pixels(_AUTOMATIC_WIDTH if is_automatic else _NUMBER_WIDTH))
    if isinstance(field, SliderField):
        field.slider.setFixedWidth(pixels(_SLIDER_WIDTH))

"""The algorithm, the metric and their parameters."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from clustviz.algorithms.contract import Algorithm
from clustviz.algorithms.registry import METHOD
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import Message, msg
from clustviz.core.parameters import SEED, Choice, Parameter, Values
from clustviz.data import preparation
from clustviz.data.matrix_layout import find_square
from clustviz.distance.gower import ASYMMETRIC_COLUMNS, WEIGHTS
from clustviz.distance.measures import MEASURES, METRIC, PRECOMPUTED
from clustviz.distance.precomputed import NO_COORDINATES, ON_COORDINATES
from clustviz.scene.scene import Scene
from clustviz.scene.setup import Setup
from clustviz.ui.kit.fields import BY_HAND, ChoiceField
from clustviz.ui.kit.form import Form
from clustviz.ui.kit.text import caption, tooltip
from clustviz.ui.kit.widgets import button, column, label, row, show_lines
from clustviz.ui.state.workspace import Workspace

_UNSET = {preparation.REDUCE.name: msg("Not used"), preparation.SAMPLE.name: msg("All rows")}
_OPEN_FILE = "open a file"
_BY_COLUMN = WEIGHTS, ASYMMETRIC_COLUMNS  # far easier to set on their own page


class MethodPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._remedy: Remedy | None = None
        self._expanded = False
        self._algorithm = ChoiceField(METHOD, self._switch)
        self._algorithm.box.addItem(str(msg("Your own algorithm…")), _OPEN_FILE)
        self._custom: Algorithm | None = None  # the user's latest, which stays in the list
        self._metric, self._basic, self._advanced = (
            Form(partial(edit_setting, workspace)) for _ in range(3)
        )
        self._other_metrics = button("", self._apply_remedy)
        self._weights_button = button(
            msg("Column weights…"), partial(workspace.show_page, "gower-weights")
        )
        self._more = button("", self._toggle_more)
        self._notices = label(style="note")
        self.setLayout(
            column(
                row(label(METHOD.label, "heading", wrap=False), None, self._more),
                self._algorithm,
                self._metric,
                row(None, self._other_metrics),
                row(None, self._weights_button),
                self._basic,
                self._advanced,
                self._notices,
                spacing=5,
            )
        )
        self._shown: object = None
        workspace.sceneChanged.connect(self._refresh)
        workspace.frameChanged.connect(self._follow_run)
        self._refresh()

    def _follow_run(self) -> None:
        state = self._workspace.state
        if self._shown != (showing := (state.run, state.frame is None, state.is_partial)):
            self._shown = showing
            self._refresh()

    def _refresh(self) -> None:
        setup, run = self._workspace.scene.setup, self._workspace.state.run
        algorithm = setup.algorithm
        values = {**setup.values, "metric": setup.measure.name}
        automatic = (
            run.outcome.automatic if run.outcome and run.setup.algorithm is algorithm else None
        )
        self._list_custom(setup)
        self._algorithm.show_value(algorithm.name)
        self._algorithm.setToolTip(tooltip(algorithm.summary))
        measuring = [
            p for p in setup.measure.parameters if p not in _BY_COLUMN or self._shows(p, values)
        ]
        self._metric.show_values((METRIC, *measuring), values)
        self._weights_button.setVisible(WEIGHTS in setup.measure.parameters)
        self._offer_metrics(setup)

        seed = [SEED] if algorithm.is_random(values) else []
        own = (*algorithm.parameters, *seed)
        self._basic.show_values([p for p in own if not p.advanced], values, automatic)
        advanced = [p for p in (*own, *preparation.PARAMETERS) if p.advanced]
        shown = [p for p in advanced if self._shows(p, values)]
        self._advanced.show_values(shown, values, {**(automatic or {}), **_UNSET})
        for parameter in shown:
            if parameter.name in ON_COORDINATES:
                usable = setup.measure.has_coordinates
                self._advanced.set_enabled(parameter.name, usable)
                reason = parameter.help if usable else NO_COORDINATES
                self._advanced.fields[parameter.name].setToolTip(tooltip(reason))
        self._more.setText(
            caption(msg("Fewer settings") if self._expanded else msg("More settings"))
        )
        for parameter in algorithm.parameters:
            field = (self._basic.fields | self._advanced.fields).get(parameter.name)
            if isinstance(parameter, Choice) and isinstance(field, ChoiceField):
                field.forbid(invalid_options(setup, parameter))
        show_lines(self._notices, run.notices)

    def _list_custom(self, setup: Setup) -> None:
        box, place = self._algorithm.box, len(METHOD.options)
        if setup.custom and setup.custom is not self._custom:
            if self._custom:
                box.removeItem(place)
            box.insertItem(place, str(setup.custom.label), setup.custom.name)
            self._custom = setup.custom

    def _shows(self, parameter: Parameter, values: Values) -> bool:
        """What is set must not be hidden: it changes the result."""
        return self._expanded or values[parameter.name] != parameter.default

    def _offer_metrics(self, setup: Setup) -> None:
        algorithm, field = setup.algorithm, self._metric.fields["metric"]
        reasons = invalid_metrics(self._workspace.scene)
        can_choose = algorithm.takes_metric or PRECOMPUTED.name not in reasons
        assert isinstance(field, ChoiceField)
        field.forbid(reasons)
        self._metric.set_enabled("metric", can_choose)
        field.setToolTip(tooltip(METRIC.help if can_choose else _takes_no_metric(setup)))
        refusal = next(iter(_metric_refusals(setup).values()), None)
        self._remedy = refusal.remedy if refusal else None
        self._other_metrics.setVisible(self._remedy is not None)
        if refusal and refusal.remedy:
            text = msg("More metrics: {remedy}", remedy=refusal.remedy.label)
            self._other_metrics.setText(caption(text))

    def _switch(self, name: str, gesture: Hashable) -> None:
        workspace = self._workspace
        if name == _OPEN_FILE:
            self._refresh()  # the list goes back to the algorithm in use
            workspace.algorithmFileWanted.emit()
        else:
            chosen = name if name in METHOD.options else self._custom
            workspace.change(algorithm=chosen)

    def _apply_remedy(self) -> None:
        if self._remedy:
            self._workspace.change(**self._remedy.settings)

    def _toggle_more(self) -> None:
        self._expanded = not self._expanded
        self._refresh()


def edit_setting(workspace: Workspace, name: str, value: Any, gesture: Hashable) -> None:
    if value == BY_HAND and workspace.scene.setup.custom is None:
        workspace.set_tool("centres")
    else:
        workspace.change(gesture=gesture, **{name: value})


def invalid_metrics(scene: Scene) -> dict[str, Message]:
    setup = scene.setup
    reasons = {name: refusal.message for name, refusal in _metric_refusals(setup).items()}
    if not setup.algorithm.takes_metric:
        reasons = {name: _takes_no_metric(setup) for name in MEASURES if name != METRIC.default}
    if find_square(scene.table) is None:
        reasons[PRECOMPUTED.name] = msg("A matrix needs one column of numbers for each row.")
    return reasons


def _metric_refusals(setup: Setup) -> dict[str, InputError]:
    return {
        name: refusal
        for name, measure in MEASURES.items()
        if (refusal := setup.algorithm.check_compatible(measure, setup.values))
    }


def _takes_no_metric(setup: Setup) -> Message:
    return msg("{algorithm} takes no metric.", algorithm=setup.algorithm.label)


def invalid_options(setup: Setup, parameter: Choice) -> dict[str, Message]:
    """Those that cannot go with the metric, unless that leaves none."""
    refusals = {
        option: setup.algorithm.check_compatible(
            setup.measure, {**setup.values, parameter.name: option}
        )
        for option in parameter.options
    }
    reasons = {option: error.message for option, error in refusals.items() if error}
    return reasons if len(reasons) < len(refusals) else {}

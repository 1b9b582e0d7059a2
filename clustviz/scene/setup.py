"""An algorithm, a metric and every value that the user has set."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from clustviz.algorithms.contract import Algorithm
from clustviz.algorithms.registry import ALGORITHMS, METHOD
from clustviz.core.parameters import SEED, ChoiceOrPoints, Parameter, Values, resolve
from clustviz.data import preparation
from clustviz.distance.measures import METRIC, METRICS, Measure


@dataclass(frozen=True)
class Setup:
    """Build one with `of` or `changed`, which check it."""

    algorithm_name: str = METHOD.default
    metric: str = METRIC.default
    given: Values = field(default_factory=dict)

    @staticmethod
    def of(algorithm: str, metric: str | None = None, **given: Any) -> "Setup":
        if metric is None and str(given.get("cluster")).lower() == "columns":
            correlated = Setup.of(algorithm, "correlation", **given)
            chosen = correlated.algorithm
            if chosen.takes_metric and not chosen.check_compatible(
                correlated.measure, correlated.values
            ):
                return correlated  # the rest stay Euclidean, which on z-scores orders pairs alike
        names = METHOD.parse(algorithm), METRIC.parse(metric or METRIC.default)
        draft = Setup(*names, given)
        kept = [name for name in given if given[name] is not None]
        kept += [parameter.counted_by for parameter in draft._placed]
        return Setup(*names, {name: draft.values[name] for name in kept})

    @property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.algorithm_name]

    @property
    def measure(self) -> Measure:
        """An algorithm that takes no metric can still be given a matrix."""
        chosen = METRICS[self.metric]
        applies = self.algorithm.takes_metric or not chosen.has_coordinates
        return chosen if applies else METRICS[METRIC.default]

    @property
    def space_parameters(self) -> tuple[Parameter, ...]:
        return (*self.measure.parameters, *preparation.PARAMETERS)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return (*self.algorithm.parameters, *self.space_parameters, SEED)

    @cached_property
    def values(self) -> Values:
        """Every parameter's value, defaults included."""
        return resolve(self.parameters, self.given, self.algorithm.label)

    def values_of(self, parameters: tuple[Parameter, ...]) -> Values:
        return {parameter.name: self.values[parameter.name] for parameter in parameters}

    def changed(
        self, algorithm: str | None = None, metric: str | None = None, **values: Any
    ) -> "Setup":
        """With these settings, keeping the earlier values that still mean the same and fit."""
        bare = Setup.of(algorithm or self.algorithm_name, metric or self.metric)
        meanings = {parameter.name: parameter.help for parameter in self.parameters}
        given = {
            parameter.name: self.given[parameter.name]
            for parameter in bare.parameters
            if parameter.name in self.given and meanings[parameter.name] == parameter.help
        }
        old_count, new_count = self.algorithm.count, bare.algorithm.count
        if old_count and new_count and old_count in self.given:  # K is K, whatever each calls it
            given[new_count] = self.given[old_count]
        for parameter in bare.parameters:
            for one, other in _rivals(parameter, given | values):
                if values.get(one) is not None:
                    given.pop(other, None)
        turned = values.get("cluster") not in (None, self.values["cluster"])
        for parameter in self._placed if turned else ():  # rows and columns share no coordinates
            given.pop(parameter.name, None)
        follows = turned and metric is None and self.metric in (METRIC.default, "correlation")
        return Setup.of(bare.algorithm_name, None if follows else bare.metric, **(given | values))

    def without_points(self) -> "Setup":
        """Without hand-placed points, which mean nothing on other columns."""
        return self.changed(**{parameter.name: parameter.default for parameter in self._placed})

    def for_other_data(self) -> "Setup":
        """Without the values that are worked out from the data unless the user sets them."""
        tuned = {p.name: None for p in self.parameters if p.default is None}
        return self.without_points().changed(cluster="rows", **tuned)

    @property
    def _placed(self) -> list[ChoiceOrPoints]:
        return [
            parameter
            for parameter in self.parameters
            if isinstance(parameter, ChoiceOrPoints)
            and isinstance(self.values[parameter.name], tuple)
        ]


def _rivals(parameter: Parameter, given: Values) -> list[tuple[str, str]]:
    """Pairs of names where setting the first unsets the second."""
    rival = parameter.replaces
    if isinstance(parameter, ChoiceOrPoints) and not isinstance(given.get(parameter.name, ""), str):
        rival = parameter.counted_by
    return [(parameter.name, rival), (rival, parameter.name)] if rival else []

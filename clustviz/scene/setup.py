"""An algorithm, a metric and every value that the user has set."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from clustviz.algorithms.contract import Algorithm
from clustviz.algorithms.custom.loading import CustomAlgorithm, is_custom_name, not_chosen
from clustviz.algorithms.registry import ALGORITHMS, METHOD
from clustviz.core.errors import InputError
from clustviz.core.parameters import SEED, ChoiceOrPoints, Parameter, Values, resolve
from clustviz.data import preparation
from clustviz.distance.measures import METRIC, METRICS, Measure

_METRIC_FOR_COLUMNS = "correlation"


@dataclass(frozen=True)
class Setup:
    """Build one with `of` or `changed`, which check it."""

    algorithm_name: str = METHOD.default
    metric: str = METRIC.default
    given: Values = field(default_factory=dict)
    custom: CustomAlgorithm | None = field(default=None, repr=False)  # if it is the user's own

    @staticmethod
    def of(algorithm: str | Algorithm, metric: str | None = None, **given: Any) -> "Setup":
        """A name never loads code. For a user's file, the algorithm asks them to choose it."""
        if metric is None and str(given.get("cluster")).lower() == "columns":
            # Other algorithms stay Euclidean, which orders pairs of z-scored columns the same way.
            correlated = Setup.of(algorithm, _METRIC_FOR_COLUMNS, **given)
            if correlated._uses_its_metric:
                return correlated
        draft = Setup(metric=METRIC.parse(metric or METRIC.default), given=given)._using(algorithm)
        names = [name for name in given if given[name] is not None]
        names += [parameter.counted_by for parameter in draft._placed_by_hand]
        return replace(draft, given={name: draft.values[name] for name in names})

    @property
    def algorithm(self) -> Algorithm:
        return self.custom or ALGORITHMS[self.algorithm_name]

    @property
    def measure(self) -> Measure:
        """An algorithm that takes no metric can still be given a matrix."""
        chosen = METRICS[self.metric]
        applies = self.algorithm.takes_metric or not chosen.has_coordinates
        return chosen if applies else METRICS[METRIC.default]

    @property
    def by_columns(self) -> bool:
        """Whether the points are the table's columns, and not its rows."""
        return bool(self.values["cluster"] == "columns")

    @property
    def space_parameters(self) -> tuple[Parameter, ...]:
        return (*self.measure.parameters, *preparation.PARAMETERS)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        own = self.algorithm.parameters
        has_seed = any(parameter.name == SEED.name for parameter in own)
        return (*own, *self.space_parameters, *(() if has_seed else (SEED,)))

    @cached_property
    def values(self) -> Values:
        """Every parameter's value, defaults included."""
        return resolve(self.parameters, self.given, self.algorithm.label)

    @property
    def worth_stating(self) -> Values:
        """For code that repeats the run: K, and each value that is not the default."""
        return {
            p.name: value
            for p in self.parameters
            if (value := self.values[p.name]) is not None
            and (value != p.default or p.name == self.algorithm.count)
        }

    def values_of(self, parameters: tuple[Parameter, ...]) -> Values:
        return {parameter.name: self.values[parameter.name] for parameter in parameters}

    def changed(
        self, algorithm: str | Algorithm | None = None, metric: str | None = None, **values: Any
    ) -> "Setup":
        """With these settings, keeping the earlier values that still mean the same and fit."""
        if algorithm is None or algorithm == self.algorithm_name:
            algorithm = self.algorithm
        target = Setup.of(algorithm, metric or self.metric)
        kept = self._carried_over_to(target)
        for parameter in target.parameters:
            for one, other in _exclusive_pairs(parameter, kept | values):
                if values.get(one) is not None:
                    kept.pop(other, None)

        new_metric: str | None = target.metric
        if values.get("cluster") not in (None, self.values["cluster"]):  # rows or columns
            for parameter in self._placed_by_hand:
                kept.pop(parameter.name, None)
            if metric is None and self.metric in (METRIC.default, _METRIC_FOR_COLUMNS):
                new_metric = None  # `of` chooses the usual one
        return Setup.of(target.algorithm, new_metric, **(kept | values))

    def without_points(self) -> "Setup":
        """Without hand-placed points, which mean nothing on other columns."""
        return self.changed(**{p.name: p.default for p in self._placed_by_hand})

    def for_other_data(self) -> "Setup":
        """Without the values that are worked out from the data unless the user sets them."""
        automatic = {p.name: None for p in self.parameters if p.default is None}
        return self.without_points().changed(cluster="rows", **automatic)

    def _using(self, algorithm: str | Algorithm) -> "Setup":
        if isinstance(algorithm, str) and is_custom_name(algorithm):
            shared = {parameter.name for parameter in (*self.space_parameters, SEED)}
            algorithm = not_chosen(algorithm, [name for name in self.given if name not in shared])
        if isinstance(algorithm, CustomAlgorithm):
            return replace(self, algorithm_name=algorithm.name, custom=algorithm)
        name = algorithm.name if isinstance(algorithm, Algorithm) else METHOD.parse(algorithm)
        return replace(self, algorithm_name=name)

    def _carried_over_to(self, target: "Setup") -> dict[str, Any]:
        """A value carries over where both declare the very same Parameter, and so does K.

        Between a user's own algorithms, as when a file is saved again, the same name is enough.
        """
        earlier = {parameter.name: parameter for parameter in self.parameters}
        by_name = self.custom is not None and target.custom is not None
        carried = {}
        for parameter in target.parameters:
            name = parameter.name
            if parameter.name == target.algorithm.count and self.algorithm.count:
                name = self.algorithm.count
            elif not by_name and earlier.get(parameter.name) is not parameter:
                continue
            if name in self.given:
                with suppress(InputError):
                    carried[parameter.name] = parameter.parse(self.given[name])
        return carried

    @property
    def _uses_its_metric(self) -> bool:
        algorithm = self.algorithm
        return algorithm.takes_metric and not algorithm.check_compatible(self.measure, self.values)

    @property
    def _placed_by_hand(self) -> list[ChoiceOrPoints]:
        """The parameters that are set to points rather than to a named option."""
        return [
            parameter
            for parameter in self.parameters
            if isinstance(parameter, ChoiceOrPoints)
            and isinstance(self.values[parameter.name], tuple)
        ]


def _exclusive_pairs(parameter: Parameter, given: Values) -> list[tuple[str, str]]:
    """Pairs of names where setting the first unsets the second."""
    other = parameter.replaces
    if isinstance(parameter, ChoiceOrPoints) and not isinstance(given.get(parameter.name, ""), str):
        other = parameter.counted_by
    return [(parameter.name, other), (other, parameter.name)] if other else []

"""One pair of points under every measure that applies to their table."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint
from clustviz.core.parameters import Values
from clustviz.data.preparation import Prepared
from clustviz.distance.explain.terms import distance_between
from clustviz.distance.measures import MEASURES, ORDER, Measure
from clustviz.distance.points import MeasuredPoints


@dataclass(frozen=True)
class Reading:
    measure: Measure
    scale: str
    distance: float
    farthest: float
    order: float | None  # Minkowski's


def under_every_measure(prepared: Prepared, pair: Ints, values: Values) -> Iterator[Reading]:
    """Each reading is what choosing that measure, with the other `values` kept, would give."""
    for measure in MEASURES.values():
        checkpoint()
        defaults = {parameter.name: parameter.default for parameter in measure.parameters}
        try:
            space = MeasuredPoints.of(prepared.table, measure, {**defaults, **values})
        except InputError:
            continue
        if len(points := _same_points(pair, prepared, space.prepared)) == 2:
            farthest = measure.farthest(space.points.shape[1])
            order = space.rule.order if ORDER in measure.parameters else None
            distance = distance_between(space, *points)
            yield Reading(measure, space.prepared.scale, distance, farthest, order)


def _same_points(points: Ints, here: Prepared, there: Prepared) -> Ints:
    """Measures differ in the rows and columns that they can use."""
    if not here.by_columns:
        return there.points_of(here.rows[points])
    wanted = [here.columns[point] for point in points]
    return np.flatnonzero([column in wanted for column in there.columns])

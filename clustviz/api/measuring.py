"""Distances between rows."""

from typing import Any

import numpy as np

from clustviz.api.inputs import Columns, parse_inputs
from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.core.parameters import resolve
from clustviz.data import preparation
from clustviz.distance.measures import METRIC, METRICS
from clustviz.scene.run import space_for
from clustviz.space import Space

LARGEST_MATRIX = 20_000


def measured(data: Any, metric: str | None, columns: Columns, settings: dict[str, Any]) -> Space:
    """The data as a Space. Only the settings of the metric and of the preparation are accepted."""
    measure = METRICS[METRIC.parse(metric or METRIC.default)]
    owner = msg("{metric} distance", metric=measure.label)
    given = {name: value for name, value in settings.items() if name != "exclude"}
    resolve((*measure.parameters, *preparation.PARAMETERS), given, owner)
    # K-medoids stands for any algorithm that takes every metric.
    return space_for(*parse_inputs(data, "kmedoids", metric, columns, settings))


def distances(
    data: Any, metric: str | None = None, *, columns: Columns = None, **settings: Any
) -> Floats:
    """The distance between every two rows; NaN for a row that is left out."""
    space = measured(data, metric, columns, settings)
    prepared = space.prepared
    size = len(space) if prepared.by_columns else len(prepared.table)
    if size > LARGEST_MATRIX:
        raise InputError(
            msg(
                "A distance matrix takes at most {limit} rows; this data has {n}.",
                limit=LARGEST_MATRIX,
                n=size,
            )
        )
    if size == len(space):
        return space.matrix()
    lined_up = np.full((size, size), np.nan)
    lined_up[np.ix_(prepared.rows, prepared.rows)] = space.matrix()
    return lined_up

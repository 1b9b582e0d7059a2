"""How each column's values are spread within each cluster, in the table's own units."""

from dataclasses import dataclass, replace

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import checkpoint
from clustviz.data.preparation import Prepared
from clustviz.data.scaling import Scaling
from clustviz.data.table import Column


@dataclass(frozen=True, eq=False)
class Spread:
    column: Column
    summaries: Floats  # for each cluster: the minimum, the three quartiles and the maximum
    axis: Scaling  # the column's transform, along which its values are best drawn


def spreads(
    prepared: Prepared, labels: Ints, clusters: Ints, columns: list[Column]
) -> list[Spread]:
    """Missing values are skipped, and a cluster that has nothing else gets NaN."""
    if not columns:  # as when the points are the columns
        return []
    members = [prepared.rows[labels == k] for k in clusters.tolist()]
    found = []
    for column in columns:
        checkpoint()
        summaries = np.array([_five_numbers(column.values[rows]) for rows in members])
        transforms = prepared.scaling.of_columns([prepared.columns.index(column)]).transforms
        found.append(Spread(column, summaries, replace(Scaling.times(1), transforms=transforms)))
    return found


def _five_numbers(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    return np.percentile(known, [0, 25, 50, 75, 100]) if len(known) else np.full(5, np.nan)

"""Turning the labels that a caller gives into a cluster number for each point."""

from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from clustviz.algorithms.custom.loading import is_code
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.analysis.rerunning import labels_to_judge
from clustviz.api.inputs import Columns, parse_inputs
from clustviz.api.measuring import measured
from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import LEFT_OUT, cluster_name
from clustviz.data.table import Column, Kind, Role, Table
from clustviz.scene.run import Run
from clustviz.space import Space

_LARGEST_LABEL = 2**53  # beyond it, neighbouring whole numbers are one float


@dataclass(frozen=True, eq=False)
class Labelling:
    space: Space
    labels: Ints  # one for each point of the space
    notes: tuple[Message, ...]
    names: tuple[str, ...] = ()  # where the labels were words

    def name_of(self, label: int) -> str:
        return self.names[label] if self.names else str(cluster_name(label))


def labelling(
    table: Table, labels: Any, metric: str | None, columns: Columns, settings: dict[str, Any]
) -> Labelling:
    """`labels` is one for each row, an algorithm to run, or a column's name."""
    if is_code(labels) or (isinstance(labels, str) and labels.lower() in ALGORITHMS):
        work = Run(*parse_inputs(table, labels, metric, columns, settings))
        found = labels_to_judge(work)
        return Labelling(work.prepare(), found, work.notes)
    if isinstance(labels, str) and labels not in (column.name for column in table.columns):
        raise InputError(
            msg(
                "“{name}” is neither an algorithm ({algorithms}) nor a column ({columns}).",
                name=labels,
                algorithms=list(ALGORITHMS),
                columns=[column.name for column in table.columns],
            )
        )
    space = measured(setting_aside(table, labels), metric, columns, settings)
    prepared = space.prepared
    column = as_column(table, labels, len(space) if prepared.by_columns else len(table))
    values = column.values if prepared.by_columns else column.values[prepared.rows]
    numbers = np.fmax(values, LEFT_OUT)  # a missing value also leaves its row out
    if len(odd := numbers[(numbers != numbers.round()) | (numbers > _LARGEST_LABEL)]):
        raise InputError(msg("Labels must be whole numbers or words, not {value}.", value=odd[0]))
    return Labelling(space, numbers.astype(np.int64), space.notes, column.levels)


def setting_aside(table: Table, labels: Any) -> Table:
    """The column that holds the labels or the classes must not be a feature too."""
    if isinstance(labels, str):
        return table.with_columns([replace(table[labels], role=Role.IGNORED)])
    return table


def as_column(table: Table, labels: Any, count: int) -> Column:
    """`labels` is a column's name, or `count` numbers or words."""
    import pandas as pd

    if isinstance(labels, str):
        labels = table[labels]
    else:
        try:
            cells = pd.Series(labels).infer_objects()
            codes, words = pd.factorize(cells)
        except (TypeError, ValueError) as error:
            raise InputError(msg("Labels must be one flat list of numbers or words.")) from error
        if cells.dtype.kind in "iuf":
            labels = Column("labels", cells.to_numpy(float, na_value=np.nan))
        else:
            values = np.where(codes < 0, np.nan, codes)
            labels = Column("labels", values, Kind.CATEGORICAL, levels=tuple(map(str, words)))
    if len(labels.values) != count:
        raise InputError(
            msg("{count} labels are needed, but {n} were given.", count=count, n=len(labels.values))
        )
    return cast(Column, labels)

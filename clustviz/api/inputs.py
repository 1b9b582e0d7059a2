"""Turning a caller's arguments into a table and a checked setup."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from clustviz.algorithms.custom import loading
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data import reading
from clustviz.data.matrix import is_matrix
from clustviz.data.row_choice import rows_named
from clustviz.data.table import Table
from clustviz.distance.measures import PRECOMPUTED
from clustviz.distance.points import usable
from clustviz.scene.setup import Setup

Columns = Sequence[str] | str | None
Method = str | os.PathLike[str] | Callable[..., Any]  # a name, or the user's own file or function


def load(path: str | os.PathLike[str], **options: Any) -> Table:
    """Read a table. Options such as `encoding`, `separator` and `header` override detection."""
    return reading.read(path, **options)


def as_table(data: Any) -> Table:
    """`data` is a table, a path, a DataFrame, a Series, a mapping of columns or an array."""
    if isinstance(data, Table):
        return data
    if isinstance(data, str | os.PathLike):
        return load(data)
    if hasattr(data, "iloc") or isinstance(data, Mapping):
        return reading.from_frame(data)
    return reading.from_array(data)


def parse_inputs(
    data: Any, algorithm: Method, metric: str | None, columns: Columns, settings: dict[str, Any]
) -> tuple[Table, Setup]:
    """A metric or a column that cannot be used is refused, whereas the window ignores it."""
    settings = dict(settings)
    exclude = settings.pop("exclude", None)
    table = as_table(data)
    if metric is None and is_matrix(table):
        metric = PRECOMPUTED.name
    chosen = loading.load(algorithm) if loading.is_code(algorithm) else str(algorithm)
    setup = Setup.of(chosen, metric, **settings)
    if setup.metric != setup.measure.name:
        raise InputError(msg("{algorithm} takes no metric.", algorithm=setup.algorithm.label))
    if exclude is not None:
        table = table.with_excluded(rows_named(table, exclude))
    if columns is not None:
        table = table.with_features([columns] if isinstance(columns, str) else list(columns))
        if unusable := [c.name for c in table.features if not usable(c, setup.measure)]:
            raise InputError(
                msg(
                    "{metric} distance needs numbers, but these columns are not numeric: {names}. "
                    "Use the Gower metric, or leave them out.",
                    metric=setup.measure.label,
                    names=unusable,
                )
            )
    return table, setup

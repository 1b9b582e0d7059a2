"""The first part of a script, which leaves the used rows and columns in `X`, unscaled."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from clustviz.algorithms.script import Script, keywords, literal, wrapped
from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError
from clustviz.core.files import replacing
from clustviz.core.messages import msg
from clustviz.data import reading
from clustviz.data.preparation import prepare
from clustviz.data.reading.options import NO_HEADER, SEPARATORS, Source, header_rows
from clustviz.data.table import Column
from clustviz.scene.document import file_source
from clustviz.scene.run import Run

MOST_PASTED_VALUES = 5000
_LAST_DIGIT = 1e-14  # pandas may round the last digit of a long number differently


class TooLargeToPaste(InputError):
    """No file holds the data as it is now, so the script needs a file of its own."""


def load_points(script: Script, run: Run, data_file: Path | None) -> None:
    prepared = script.space.prepared
    if script.space.given:
        script.add(f"names = {wrapped([*map(prepared.point_name, range(len(script.space)))])}")
    else:
        script.add(f"columns = {wrapped([column.name for column in prepared.columns])}")
    source = None if data_file or script.space.given else file_source(run.table)
    if source and (_read_with_pandas(script, source) or _read_with_clustviz(script, source)):
        _choose_rows(script, run)
        return
    if len(prepared.rows) < len(run.table):
        script.comment(msg("Only the rows that were used are here."))
    values = _used_values(run)
    if data_file:
        with replacing(data_file) as stream:
            np.savetxt(stream, values, "%.17g", ",")
        script.add(f"X = np.loadtxt({str(data_file)!r}, delimiter=',', ndmin=2)")
    elif values.size > MOST_PASTED_VALUES:
        raise TooLargeToPaste(msg("Save the data for the script, since it is too large to paste"))
    else:
        script.add(f"X = {literal(values)}")


def _used_values(run: Run) -> Floats:
    if given := run.prepare().given:
        return given.values
    prepared = run.prepare().prepared
    values = np.column_stack([column.values[prepared.rows] for column in prepared.columns])
    if run.setup.values["missing"] != "median":
        return values
    filled = prepare(run.table, prepared.columns, scale="none", missing="median")
    return filled.points[filled.points_of(prepared.rows)]


def _has_same_values(values: Floats, columns: Sequence[Column]) -> bool:
    expected = np.column_stack([column.values for column in columns])
    return values.shape == expected.shape and np.allclose(
        values, expected, rtol=_LAST_DIGIT, atol=0, equal_nan=True
    )


def _read_with_pandas(script: Script, source: Source) -> bool:
    """Only if a trial shows that pandas reads the very same numbers."""
    import pandas as pd

    function, options = _pandas_call(source)
    columns = script.space.prepared.columns
    engine = {"engine": "calamine"} if function == "read_excel" else {}
    try:
        with warnings.catch_warnings(action="ignore"):
            frame = getattr(pd, function)(source.origin, **options, **engine)
        values = frame[[column.name for column in columns]].to_numpy(float)
    except Exception:  # pandas has many ways to refuse a file, and each means the same here
        return False
    if not _has_same_values(values, columns):
        return False
    script.imports.add("import pandas as pd")
    arguments = ", ".join(filter(None, [_path(source), keywords(**options)]))
    script.add(f"data = pd.{function}({arguments})", "X = data[columns].to_numpy(float, copy=True)")
    return True


def _pandas_call(source: Source) -> tuple[str, dict[str, Any]]:
    """The function and the options that differ from its defaults."""
    found = source.options
    options: dict[str, Any] = {}
    if (header := header_rows(found.get("header", NO_HEADER))) and header.start:
        options["skiprows"] = header.start
    if "sheet" in found:
        return "read_excel", options | {"sheet_name": found["sheet"]}
    if (separator := found.get("separator", "comma")) != "comma":
        options["sep"] = r"\s+" if separator == "space" else SEPARATORS[separator]
    if found.get("decimal") == "comma":
        options["decimal"] = ","
    if found.get("encoding", "utf-8") != "utf-8":
        options["encoding"] = found["encoding"]
    return "read_csv", options


def _read_with_clustviz(script: Script, source: Source) -> bool:
    """Unless the file or the table has changed since it was read."""
    columns = script.space.prepared.columns
    try:
        table = reading.read(source.origin, **source.given)
        values = np.column_stack([table[column.name].values for column in columns])
    except InputError:
        return False
    if not _has_same_values(values, columns):
        return False
    script.imports.add("import clustviz")
    arguments = ", ".join(filter(None, [_path(source), keywords(**source.given)]))
    script.comment(msg("pandas would read this file differently, so clustviz reads it."))
    script.add(
        f"data = clustviz.load({arguments})",
        "X = np.column_stack([data[name].values for name in columns])",
    )
    return True


def _path(source: Source) -> str:
    return repr(str(Path(source.origin).absolute()))


def _choose_rows(script: Script, run: Run) -> None:
    """The same steps, in the same order, as `preparation.prepare`."""
    prepared, table = script.space.prepared, run.table
    if table.excluded:
        script.add(f"X = np.delete(X, {wrapped(list(table.excluded))}, axis=0)")
    if any(column.missing for column in prepared.columns):
        if run.setup.values["missing"] == "median":
            script.add(f"X = np.where(np.isnan(X), {literal(_fill_values(run))}, X)")
        else:
            lacking = "all" if np.isnan(_used_values(run)).any() else "any"
            script.add(f"X = X[~np.isnan(X).{lacking}(axis=1)]")
    if len(prepared.rows) < len(table) - len(table.excluded) - prepared.dropped:
        draw = f"np.random.default_rng(0).choice(len(X), {len(prepared.rows)}, replace=False)"
        script.add(f"X = X[np.sort({draw})]")


def _fill_values(run: Run) -> Floats:
    """What each column's missing values were replaced with."""
    columns = run.prepare().prepared.columns
    filled = prepare(run.table, columns, scale="none", missing="median")
    first_missing = [np.isnan(column.values[filled.rows]).argmax() for column in columns]
    return filled.points[first_missing, range(len(columns))]

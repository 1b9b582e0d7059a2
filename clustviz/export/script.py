"""A short Python script that reproduces a run: with scikit-learn or SciPy where they can.

Users' text enters it only through `repr`, so it is always a string and never code.
"""

from pathlib import Path

import numpy as np

from clustviz.algorithms.script import Script, literal
from clustviz.core.files import replacing
from clustviz.core.messages import msg
from clustviz.data.preparation import prepare
from clustviz.distance.measures import Domain
from clustviz.distance.points import gap_rule
from clustviz.scene.run import Run

_MOST_PASTED_VALUES = 5000
_SCALERS = {"zscore": "StandardScaler", "minmax": "MinMaxScaler"}


def needs_a_file(run: Run) -> bool:
    prepared = run.prepare().prepared
    return len(prepared.rows) * len(prepared.columns) > _MOST_PASTED_VALUES


def script_for(run: Run, data_file: Path | None = None) -> str:
    """The numbers go into the script itself, or into `data_file`, which this writes."""
    script = Script(run.prepare())
    prepared, measure = script.space.prepared, script.space.measure
    recipe = None if measure.name == "gower" else run.compute().script
    missing = gap_rule(measure, run.setup.values["missing"])
    numbers = prepare(
        run.table,
        prepared.columns,
        scale="none",
        missing=missing,
        sample=run.setup.values["sample"],
    ).points
    if recipe and measure.domain is Domain.BINARY:
        numbers = script.space.points.T if prepared.by_columns else script.space.points

    script.lines.append(f"columns = {[column.name for column in prepared.columns]!r}")
    if len(prepared.rows) < len(run.table):
        script.lines.append(f"# {msg('Only the rows that were used are here.')}")
    if data_file:
        with replacing(data_file) as stream:
            np.savetxt(stream, numbers, "%.17g", ",")
        script.lines.append(f"X = np.loadtxt({str(data_file)!r}, delimiter=',', ndmin=2)")
    else:
        script.lines.append(f"X = {literal(numbers)}")
    script.lines.append("")

    if recipe:
        _prepare(script)
        recipe(script)
    else:
        _with_clustviz(script, run)
    script.lines.append(
        "print(labels)" if run.setup.algorithm.finds_clusters else "print(coordinates)"
    )
    imports = sorted(script.imports, key=lambda line: (line.startswith("from"), line))
    return "\n".join([*imports, "", *script.lines, ""])


def _prepare(script: Script) -> None:
    prepared = script.space.prepared
    if scaler := _SCALERS.get(prepared.scale):
        script.lines.append(f"X = {script.use('sklearn.preprocessing', scaler)}().fit_transform(X)")
    if prepared.by_columns:
        script.lines.append("X = X.T")
    if prepared.axes:
        pca, count = script.use("sklearn.decomposition", "PCA"), prepared.points.shape[1]
        script.lines.append(f"X = {pca}({count}, svd_solver='full').fit_transform(X)")


def _with_clustviz(script: Script, run: Run) -> None:
    setup, prepared = run.setup, script.space.prepared
    script.imports.add("import clustviz")
    data = "X"
    if setup.measure.domain is not Domain.NUMBERS:
        column, kind, table = (
            script.use("clustviz.data.table", n) for n in ("Column", "Kind", "Table")
        )
        described = [(str(c.kind), () if c.kind == "text" else c.levels) for c in prepared.columns]
        script.lines += [
            f"kinds = {described!r}",
            f"table = {table}(tuple(",
            f"    {column}(name, values, {kind}(kind), levels=levels)",
            "    for name, values, (kind, levels) in zip(columns, X.T, kinds)",
            "))",
        ]
        data = "table"
    settings = {**setup.given, "metric": setup.measure.name, "scale": prepared.scale}
    arguments = ", ".join(
        f"{name}={literal(value)}"
        for name, value in settings.items()
        if name not in ("sample", "missing")
    )
    script.lines.append(
        f"labels = clustviz.run({data}, {setup.algorithm_name!r}, {arguments}).labels"
    )

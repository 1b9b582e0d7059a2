"""A Python script that repeats a run, with scikit-learn or SciPy where they can.

It reads the data, prepares it, runs the algorithm, checks the result against ours and plots it.
Users' text enters it only through `repr`, so it is always a string and never code.
"""

from pathlib import Path

import numpy as np

from clustviz.algorithms.script import Script, keywords
from clustviz.data.table import Table
from clustviz.distance.measures import Domain
from clustviz.export.script.checking import check_result
from clustviz.export.script.loading import TooLargeToPaste, load_points
from clustviz.export.script.plotting import plot_result
from clustviz.export.script.preparing import prepare_points
from clustviz.scene.cluster_names import ClusterNames
from clustviz.scene.run import Run
from clustviz.scene.typed_start import start_without_names

__all__ = ["TooLargeToPaste", "script_for"]


def script_for(run: Run, data_file: Path | None = None, names: ClusterNames | None = None) -> str:
    """Data that no file holds is pasted into the script, or else written to `data_file`."""
    script, outcome = Script(run.prepare()), run.compute()
    repeat = outcome.script if script.space.measure.domain is not Domain.MIXED else None
    load_points(script, run, data_file)
    script.add("")
    if repeat:
        prepare_points(script)
        repeat(script)
    else:
        _with_clustviz(script, run)
    script.add("")
    check_result(script, outcome)
    if names and (named := names.in_result(run)):
        script.add(
            f"names = {named!r} if same else {{}}",
            "cluster_names = [names.get(k, str(k)) for k in labels]",
            "for k, name in names.items():",
            "    print(k, name, list(labels).count(k))",
        )
    script.add("")
    plot_result(script, outcome, is_prepared=repeat is not None)
    imports = sorted(script.imports, key=lambda line: (line.startswith("from"), line))
    return "\n".join([*imports, "", *script.lines, ""])


def _with_clustviz(script: Script, run: Run) -> None:
    """For what neither scikit-learn nor SciPy computes in the same way."""
    setup, prepared = run.setup, script.space.prepared
    script.imports.add("import clustviz")
    data = "X"
    if setup.measure.domain in (Domain.BINARY, Domain.MIXED):
        column, kind, table = (
            script.use("clustviz.data.table", name) for name in ("Column", "Kind", "Table")
        )
        described = [(str(c.kind), () if c.kind == "text" else c.levels) for c in prepared.columns]
        script.add(
            f"kinds = {described!r}",
            f"table = {table}(tuple(",
            f"    {column}(name, values, {kind}(kind), levels=levels)",
            "    for name, values, (kind, levels) in zip(columns, X.T, kinds)",
            "))",
        )
        data = "table"
    settings = {**setup.given, "metric": setup.measure.name, "scale": prepared.scale}
    settings |= start_without_names(prepared, setup)
    for done in ("sample", "missing"):
        settings.pop(done, None)
    if settings.pop("transform", None) and prepared.scaling.transforms:
        names = [column.name for column in prepared.columns]
        if data == "X":
            names = [column.name for column in Table.of_points(np.empty((0, len(names)))).columns]
        kinds = (transform.name for transform in prepared.scaling.transforms)
        settings["transform"] = dict(zip(names, kinds, strict=True))
    algorithm = repr(setup.algorithm_name)
    if custom := setup.custom:  # a function must be defined where the script is pasted
        algorithm = repr(str(custom.path)) if custom.path else str(custom.label)
    result = f"result = clustviz.run({data}, {algorithm}, {keywords(**settings)})"
    if run.compute().labels is not None:
        script.add(result, "labels = result.labels")
    else:
        script.add(result, "coordinates = result.embedding")

"""The parts of a script that call clustviz, for what neither scikit-learn nor SciPy computes."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustviz.algorithms.outliers import Outliers
from clustviz.algorithms.script import Script, keywords, literal
from clustviz.analysis.prediction import predict
from clustviz.analysis.rerunning import counts_to_try, with_count
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data.table import Table
from clustviz.distance.measures import Domain
from clustviz.export.script.loading import MOST_PASTED_VALUES
from clustviz.quality.scatter import has_means
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup
from clustviz.scene.typed_start import start_without_names

_MOST_OUTLIERS = 10


@dataclass(frozen=True)
class Analyses:
    """What the user has asked about the result, which the script then repeats too."""

    pages: Collection[str] = ()  # the names of those that have been opened
    with_gap: bool = False
    new_rows: Table | None = None


def run_with_clustviz(script: Script, run: Run) -> None:
    _keep_values(script, run)
    script.add(f"result = {_call('run', script, run.setup)}")
    is_clustering = run.compute().labels is not None
    script.add("labels = result.labels" if is_clustering else "coordinates = result.embedding")


def analysis_lines(script: Script, run: Run, wanted: Analyses, has_result: bool) -> list[str]:
    """They belong at the end. Call this while `X` still holds the table's values."""
    setup, outcome, pages = run.setup, run.compute(), wanted.pages
    scores = outcome.outliers if "outliers" in pages else None
    sweeps = "sweep" in pages and setup.algorithm.count is not None
    resamples = "stability" in pages and outcome.labels is not None
    if not (scores or sweeps or resamples or wanted.new_rows is not None):
        return []
    if not has_result:
        _keep_values(script, run)
    lines = []
    if not has_result and (scores or wanted.new_rows is not None):
        lines.append(f"result = {_call('run', script, setup)}")
    if scores:
        lines += _outliers(script, scores)
    if wanted.new_rows is not None:
        lines += _new_rows(run, wanted.new_rows)
    if sweeps:
        counts, gap = counts_to_try(run), wanted.with_gap and has_means(script.space)
        span = {"k_min": counts[0], "k_max": counts[-1], "gap": gap}
        lines += [
            f"sweep = {_call('sweep', script, with_count(setup, 1), **span)}",
            "print(sweep.conclusion)",
        ]
    if resamples:
        lines += [
            f"stability = {_call('stability', script, setup)}",
            "print(stability.jaccard, stability.conclusion)",
        ]
    return lines


def _keep_values(script: Script, run: Run) -> None:
    """It sets `values` to the unscaled data, as clustviz takes it."""
    script.imports.add("import clustviz")
    if not _needs_kinds(run.setup):
        script.add("values = X.copy()")
        return
    column, kind, table = (
        script.use("clustviz.data.table", name) for name in ("Column", "Kind", "Table")
    )
    columns = script.space.prepared.columns
    described = [(str(c.kind), () if c.kind == "text" else c.levels) for c in columns]
    script.add(
        f"kinds = {described!r}",
        "def as_table(rows):",
        f"    return {table}(tuple(",
        f"        {column}(name, cells, {kind}(kind), levels=levels)",
        "        for name, cells, (kind, levels) in zip(columns, rows.T, kinds)",
        "    ))",
        "values = as_table(X.copy())",
    )


def _needs_kinds(setup: Setup) -> bool:
    return setup.measure.domain in (Domain.BINARY, Domain.MIXED)


def _outliers(script: Script, outliers: Outliers) -> list[str]:
    top = np.argsort(-outliers.scores, kind="stable")[:_MOST_OUTLIERS].tolist()
    names = {point: script.space.prepared.point_name(point) for point in top}
    return [
        f"# {outliers.meaning}",
        f"row_names = {names!r}",
        f"for row in np.argsort(-result.outlier_scores, kind='stable')[:{_MOST_OUTLIERS}]:",
        "    print(row_names.get(row, row), result.outlier_scores[row])",
    ]


def _new_rows(run: Run, new_rows: Table) -> list[str]:
    try:
        found = predict(run, new_rows)
    except InputError as error:  # the window shows the same reason in place of their clusters
        return [f"print({str(error.message)!r})"]
    if not len(found.rows):
        return [f"print({str(found.explanation[-1])!r})"]
    pasted = found.unscaled[: max(MOST_PASTED_VALUES // found.unscaled.shape[1], 1)]
    notes = found.explanation
    argument = "as_table(new_rows)" if _needs_kinds(run.setup) else "new_rows"
    if len(pasted) < len(found.rows):
        notes.append(msg("Only the first {n} new rows are here.", n=len(pasted)))
    return [
        *(f"# {note}" for note in notes),
        f"new_rows = {literal(pasted)}",
        f"assigned = result.predict({argument})",
        "print(assigned)",
    ]


def _call(function: str, script: Script, setup: Setup, **more: Any) -> str:
    prepared = script.space.prepared
    settings = {**setup.given, "metric": setup.measure.name, "scale": prepared.scale}
    settings |= start_without_names(prepared, setup)
    for applied in ("sample", "missing"):  # the script has already done these
        settings.pop(applied, None)
    if function == "sweep":
        del settings[setup.algorithm.count or ""]
    if settings.pop("transform", None) and prepared.scaling.transforms:
        names = [column.name for column in prepared.columns]
        if not _needs_kinds(setup):
            names = [column.name for column in Table.of_points(np.empty((0, len(names)))).columns]
        kinds = (transform.name for transform in prepared.scaling.transforms)
        settings["transform"] = dict(zip(names, kinds, strict=True))
    algorithm = repr(setup.algorithm_name)
    if custom := setup.custom:  # a function must be defined where the script is pasted
        algorithm = repr(str(custom.path)) if custom.path else str(custom.label)
    return f"clustviz.{function}(values, {algorithm}, {keywords(**settings, **more)})"

"""The parts of a script that call clustviz, for what neither scikit-learn nor SciPy computes."""

import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustviz.algorithms.outliers import Outliers
from clustviz.algorithms.script import Script, keywords, literal
from clustviz.analysis.prediction import predict
from clustviz.analysis.rerunning import counts_to_try, is_quick_to_rerun, with_count
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data.column_transforms import NO_TRANSFORM
from clustviz.data.table import Table
from clustviz.distance.measures import Domain
from clustviz.export.script.loading import MOST_PASTED_VALUES
from clustviz.quality.scatter import has_means
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup
from clustviz.scene.typed_start import start_without_names

_MOST_OUTLIERS = 10
_SLOW = msg("The next lines run the algorithm many more times. Remove each # to use them.")
_NEEDS_CLUSTVIZ = msg("Install clustviz to repeat its other results, such as the outlier scores.")


@dataclass(frozen=True)
class Analyses:
    """What the scene adds to the analyses of a result."""

    with_gap: bool = False
    new_rows: Table | None = None


def run_with_clustviz(script: Script, run: Run) -> None:
    script.imports.add("import clustviz")
    script.add("values = X.copy()", *_with_kinds(run))
    script.add(f"result = {_call('run', script, run.setup)}")
    is_clustering = run.compute().labels is not None
    script.add("labels = result.labels" if is_clustering else "coordinates = result.embedding")


def analysis_lines(script: Script, run: Run, wanted: Analyses, has_result: bool) -> list[str]:
    """Every analysis that applies, for the end. Call this while `X` holds the table's values."""
    scores = run.compute().outliers
    lines = _outliers(script, scores) if scores else []
    if wanted.new_rows is not None:
        lines += _new_rows(run, wanted.new_rows)
    if lines and not has_result:
        lines.insert(0, f"result = {_call('run', script, run.setup)}")
    if reruns := _reruns(script, run, wanted.with_gap):
        lines += reruns if is_quick_to_rerun(run) else [f"# {line}" for line in (_SLOW, *reruns)]
    if has_result or not lines:
        return lines
    script.add("values = X.copy()")
    return [  # the rest of the script must work for someone who has only the app
        "try:",
        "    import clustviz",
        "except ImportError:",
        f"    print({str(_NEEDS_CLUSTVIZ)!r})",
        "else:",
        textwrap.indent("\n".join([*_with_kinds(run), *lines]), "    "),
    ]


def _reruns(script: Script, run: Run, with_gap: bool) -> list[str]:
    setup, labels, lines = run.setup, run.compute().labels, []
    if setup.algorithm.count is not None:
        counts, gap = counts_to_try(run), with_gap and has_means(script.space)
        span = {"k_min": counts[0], "k_max": counts[-1], "gap": gap}
        lines += [
            f"sweep = {_call('sweep', script, with_count(setup, 1), **span)}",
            "print(sweep.conclusion)",
        ]
    if labels is not None and labels.max() >= 0:
        lines += [
            f"stability = {_call('stability', script, setup)}",
            "print(stability.jaccard, stability.conclusion)",
        ]
    return lines


def _with_kinds(run: Run) -> list[str]:
    """Lines that turn the array `values` into a table, if the metric needs its columns' kinds."""
    if not _needs_kinds(run.setup):
        return []
    columns = run.prepare().prepared.columns
    described = [(str(c.kind), () if c.kind == "text" else c.levels) for c in columns]
    return [
        "from clustviz.data.table import Column, Kind, Table",
        f"kinds = {described!r}",
        "def as_table(rows):",
        "    return Table(tuple(",
        "        Column(name, cells, Kind(kind), levels=levels)",
        "        for name, cells, (kind, levels) in zip(columns, rows.T, kinds)",
        "    ))",
        "values = as_table(values)",
    ]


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
    settings = {**setup.worth_stating, "metric": setup.measure.name, "scale": prepared.scale}
    settings |= start_without_names(prepared, setup)
    for applied in ("sample", "missing"):  # the script has already done these
        settings.pop(applied, None)
    if function == "sweep":
        del settings[setup.algorithm.count or ""]
    if settings.pop("transform", None) and prepared.scaling.transforms:
        names = [column.name for column in prepared.columns]
        if not _needs_kinds(setup):
            names = [column.name for column in Table.of_points(np.empty((0, len(names)))).columns]
        pairs = zip(names, prepared.scaling.transforms, strict=True)
        settings["transform"] = {name: own.name for name, own in pairs if own is not NO_TRANSFORM}
    algorithm = repr(setup.algorithm_name)
    if custom := setup.custom:  # a function must be defined where the script is pasted
        algorithm = repr(str(custom.path)) if custom.path else str(custom.label)
    return f"clustviz.{function}(values, {algorithm}, {keywords(**settings, **more)})"

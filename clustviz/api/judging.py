"""Judging a result: the silhouette, a sweep over K, and the scores of one labelling."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from clustviz.algorithms.contract import N_CLUSTERS, Outcome
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.api.inputs import Columns, Method, as_table, parse_inputs
from clustviz.api.labellings import Labelling, as_column, labelling, setting_aside
from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError
from clustviz.core.jobs import progress_between
from clustviz.core.messages import msg
from clustviz.core.parameters import Integer
from clustviz.data.table import Column
from clustviz.quality import choose_k as sweeping
from clustviz.quality import silhouette as widths
from clustviz.quality.agreement import against_classes
from clustviz.quality.profiles import Profiles, profiles
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup

K_MIN = Integer("k_min", msg("From K"), msg("The first K to try."), 1, high=N_CLUSTERS.high)
K_MAX = Integer("k_max", msg("To K"), msg("The last K to try."), 10, high=N_CLUSTERS.high)
SILHOUETTE_SAMPLE = Integer(
    "silhouette_sample",
    msg("Silhouette sample"),
    msg("With more points than this, the silhouette is that of a random sample."),
    widths.SAMPLE_SIZE,
    low=2,
    high=10**9,
)
LARGEST_CONTINGENCY = 10_000_000  # cells


def silhouette(
    data: Any, labels: Any, metric: str | None = None, *, columns: Columns = None, **settings: Any
) -> Floats:
    """Each row's exact silhouette: NaN for noise, for a row left out, or below two clusters."""
    judged = labelling(as_table(data), labels, metric, columns, settings)
    found = widths.silhouette(judged.space, judged.labels)
    values = np.full(len(judged.space), np.nan)
    values[found.points] = found.values
    return judged.space.prepared.per_row(values, np.nan)


@dataclass(frozen=True, eq=False)
class Sweep:
    """`cost`, `silhouette` and `bic` hold one score for each of `k`."""

    curves: sweeping.Curves = field(repr=False)
    notes: list[str]
    k: Ints
    suggested: int | None
    elbow: int | None
    cost: Floats
    silhouette: Floats
    bic: Floats | None = None

    @property
    def fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "curves"}


def sweep(
    data: Any,
    algorithm: Method = "kmeans",
    *,
    k_min: int = K_MIN.default,
    k_max: int = K_MAX.default,
    silhouette_sample: int = SILHOUETTE_SAMPLE.default,
    metric: str | None = None,
    columns: Columns = None,
    **settings: Any,
) -> Sweep:
    """Run an algorithm with each K from `k_min` to `k_max`, and suggest one."""
    first = K_MIN.parse(k_min)
    counts = range(first, replace(K_MAX, low=first).parse(k_max) + 1)
    sample = SILHOUETTE_SAMPLE.parse(silhouette_sample)
    work = Run(*parse_inputs(data, algorithm, metric, columns, settings))
    count, given = work.setup.algorithm.count, work.setup.given
    swept = with_count(work.setup, first).given
    if clashes := [name for name in given if name == count or given[name] != swept.get(name)]:
        raise InputError(
            msg("A sweep sets K itself, from k_min to k_max: leave out {names}.", names=clashes)
        )
    *_, curves = sweep_of(work, counts, sweeping.Curves(), sample)
    scores: dict[str, Any] = {by.name: np.array(values) for by, values in curves.scores.items()}
    elbow = next(curves.best(by) for by in curves.scores if by.name == "cost")
    notes = [str(note) for note in (*work.notes, *curves.notes)]
    return Sweep(curves, notes, np.array(curves.counts), curves.suggested, elbow, **scores)


def sweep_of(
    work: Run, counts: Sequence[int], so_far: sweeping.Curves, sample: int = widths.SAMPLE_SIZE
) -> Iterator[sweeping.Curves]:
    """Each K is exactly the run that setting it would give, on the same Space."""

    def cluster(count: int) -> Outcome:
        return Run(work.table, with_count(work.setup, count), work).compute()

    return sweeping.sweep(work.prepare(), cluster, counts, so_far, sample)


def with_count(setup: Setup, count: int) -> Setup:
    algorithm = setup.algorithm
    if algorithm.count is None:
        raise InputError(
            msg(
                "{algorithm} has no number of clusters to sweep. These have: {names}.",
                algorithm=algorithm.label,
                names=[name for name, other in ALGORITHMS.items() if other.count],
            )
        )
    settings: dict[str, Any] = {algorithm.count: count}
    return setup.changed(**settings)


@dataclass(frozen=True, eq=False)
class Scores:
    """The last three fields are None without known classes."""

    profiles: Profiles = field(repr=False)
    notes: list[str]
    silhouette: float
    noise_share: float
    clusters: list[dict[str, Any]]  # label, name, size, silhouette, means and summary; noise last
    adjusted_rand: float | None = None
    classes: list[str] | None = None
    contingency: Ints | None = None  # a row for each of `clusters`, a column for each class

    @property
    def fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "profiles"}


def scores(
    data: Any,
    labels: Any,
    *,
    classes: Any = None,
    silhouette_sample: int = SILHOUETTE_SAMPLE.default,
    metric: str | None = None,
    columns: Columns = None,
    **settings: Any,
) -> Scores:
    """Judge `labels`: one for each row, a column's name, or the name of an algorithm to run.

    `classes`, one for each row or a column's name, default to the table's known label.
    """
    sample, table = SILHOUETTE_SAMPLE.parse(silhouette_sample), as_table(data)
    known = table.classes if classes is None else as_column(table, classes, len(table))
    with progress_between(0, 0.7):
        judged = labelling(setting_aside(table, classes), labels, metric, columns, settings)
    with progress_between(0.7, 1):
        found = widths.silhouette(judged.space, judged.labels, sample)
    groups, means = profiles(judged.space.prepared, judged.labels), found.cluster_means()
    clusters = [
        {
            "label": label,
            "name": judged.name_of(label),
            "size": int(groups.sizes[group]),
            "silhouette": means.get(label, np.nan),
            "means": {f.column.name: f.value(f.typical[group]) for f in groups.features},
            "summary": str(groups.summary(group)),
        }
        for group, label in enumerate(groups.labels.tolist())
    ]
    notes = [str(note) for note in (*judged.notes, *found.notes)]
    result = Scores(groups, notes, found.mean, found.noise_share, clusters)
    if known is None or judged.space.prepared.by_columns:
        return result
    return _compared(result, judged, known)


def _compared(result: Scores, judged: Labelling, known: Column) -> Scores:
    table = against_classes(judged.space.prepared, judged.labels, known)
    result = replace(result, adjusted_rand=table.adjusted_rand)
    labels = result.profiles.labels
    if len(labels) * len(table.columns) > LARGEST_CONTINGENCY:
        note = msg(
            "The contingency table is left out: it has over {n} cells.", n=LARGEST_CONTINGENCY
        )
        return replace(result, notes=[*result.notes, str(note)])
    classes = [known.spell(value) for value in table.columns]
    return replace(result, classes=classes, contingency=table.rows_for(labels))

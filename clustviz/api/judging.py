"""Judging a result: the silhouette, a sweep over K, stability, and the scores of one labelling."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from clustviz.algorithms.contract import N_CLUSTERS
from clustviz.analysis.rerunning import stability_of, whole_sweep, with_count, with_gap
from clustviz.api.inputs import Columns, Method, as_table, parse_inputs
from clustviz.api.labellings import Labelling, as_column, labelling, setting_aside
from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError
from clustviz.core.jobs import progress_between
from clustviz.core.messages import msg
from clustviz.core.parameters import Boolean, Integer
from clustviz.core.reprs import brief
from clustviz.data.table import Column
from clustviz.quality import silhouette as widths
from clustviz.quality.agreement import against_classes
from clustviz.quality.choose_k import Curves
from clustviz.quality.criteria import GAP
from clustviz.quality.gap import NO_MEANS, REFERENCES
from clustviz.quality.profiles import Profiles, profiles
from clustviz.quality.scatter import has_means
from clustviz.quality.stability import RESAMPLES, Bootstrap
from clustviz.scene.run import Run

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
WITH_GAP = Boolean("gap", GAP.label, msg("Add the gap statistic, which takes longer."), False)
LARGEST_CONTINGENCY = 10_000_000  # cells


def silhouette(
    data: Any, labels: Any, metric: str | None = None, *, columns: Columns = None, **settings: Any
) -> Floats:
    """Each row's exact silhouette: NaN for noise, for a row left out, or below two clusters."""
    judged = labelling(as_table(data), labels, metric, columns, settings)
    return widths.silhouette_of_rows(judged.space, judged.labels)


@dataclass(frozen=True, eq=False)
class Sweep:
    """Each array holds one score for each of `k`, and is None where it does not apply."""

    curves: Curves = field(repr=False)
    notes: list[str]
    k: Ints
    suggested: int | None
    elbow: int | None
    stands_out: bool  # False if the suggested K is hardly better than the others
    conclusion: str
    cost: Floats
    silhouette: Floats
    bic: Floats | None = None
    calinski_harabasz: Floats | None = None
    davies_bouldin: Floats | None = None
    gap: Floats | None = None
    gap_se: Floats | None = None
    gap_k: int | None = None

    __repr__ = brief

    @property
    def fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "curves"}


def sweep(
    data: Any,
    algorithm: Method = "kmeans",
    *,
    k_min: int = K_MIN.default,
    k_max: int = K_MAX.default,
    gap: bool = False,
    references: int = REFERENCES.default,
    silhouette_sample: int = SILHOUETTE_SAMPLE.default,
    metric: str | None = None,
    columns: Columns = None,
    **settings: Any,
) -> Sweep:
    """Run an algorithm with each K from `k_min` to `k_max`, and suggest one."""
    first = K_MIN.parse(k_min)
    counts = range(first, replace(K_MAX, low=first).parse(k_max) + 1)
    sample, references = SILHOUETTE_SAMPLE.parse(silhouette_sample), REFERENCES.parse(references)
    gap = WITH_GAP.parse(gap)
    work = Run(*parse_inputs(data, algorithm, metric, columns, settings))
    count, given = work.setup.algorithm.count, work.setup.given
    swept = with_count(work.setup, first).given
    if clashes := [name for name in given if name == count or given[name] != swept.get(name)]:
        raise InputError(
            msg("A sweep tries every K from k_min to k_max, so leave out {names}.", names=clashes)
        )
    if gap and not has_means(work.prepare()):
        raise InputError(NO_MEANS)
    with progress_between(0, middle := 0.1 if gap else 1):
        curves = whole_sweep(work, counts, sample)
    if gap:
        with progress_between(middle, 1):
            curves = with_gap(work, curves, references)
    scores: dict[str, Any] = {by.name: np.array(values) for by, values in curves.scores.items()}
    if curves.gap:  # if it never stops rising, R also gives the last K
        scores |= {"gap_se": curves.gap.errors, "gap_k": curves.best(GAP) or curves.counts[-1]}
    elbow = next(curves.best(by) for by in curves.scores if by.name == "cost")
    notes = [str(note) for note in (*work.notes, *curves.notes)]
    stands_out = curves.suggested is not None and not curves.doubt
    choice = curves.suggested, elbow, stands_out, "\n".join(map(str, curves.conclusion))
    return Sweep(curves, notes, np.array(curves.counts), *choice, **scores)


@dataclass(frozen=True, eq=False)
class Stability:
    """Each array and list holds one entry for each cluster. Noise has none."""

    bootstrap: Bootstrap = field(repr=False)
    notes: list[str]
    clusters: Ints  # their labels, as in `run`
    sizes: Ints
    jaccard: Floats
    dissolved: Ints
    readings: list[str]
    resamples: int  # that could be clustered
    conclusion: str

    __repr__ = brief

    @property
    def fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "bootstrap"}


def stability(
    data: Any,
    algorithm: Method = "kmeans",
    *,
    resamples: int = RESAMPLES.default,
    metric: str | None = None,
    columns: Columns = None,
    **settings: Any,
) -> Stability:
    """Run an algorithm, and see how well each cluster comes back in bootstrap samples."""
    resamples = RESAMPLES.parse(resamples)
    work = Run(*parse_inputs(data, algorithm, metric, columns, settings))
    found = stability_of(work, resamples)
    notes = [str(note) for note in (*work.notes, *found.notes)]
    clusters = found.labels, found.sizes, found.jaccard, found.dissolved
    readings = list(map(str, found.readings))
    return Stability(found, notes, *clusters, readings, len(found.indices), str(found.verdict()))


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

    __repr__ = brief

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

"""The tables of results that a report can hold."""

from collections.abc import Iterator

import numpy as np

from clustviz.analysis.prediction import predict
from clustviz.core.arrays import Ints
from clustviz.core.messages import msg
from clustviz.documents import Block, Content, Table, Text
from clustviz.handouts.answer import MOST_CLUSTERS, clusters_then_noise
from clustviz.handouts.draft import Subject
from clustviz.handouts.inputs import listed
from clustviz.handouts.report.cells import MOST_ROWS, number_cells, rows_note
from clustviz.quality.agreement import against_classes
from clustviz.quality.profiles import Feature, profiles
from clustviz.quality.silhouette import SAMPLE_SIZE, silhouette

_MOST_OUTLIERS = 10


def clusters(subject: Subject, sample: int = SAMPLE_SIZE) -> Iterator[Block]:
    space, labels = subject.run.prepare(), labels_of(subject)
    groups, widths = profiles(space.prepared, labels), silhouette(space, labels, sample)
    means = widths.cluster_means()
    rows: list[list[Content]] = [
        [
            subject.cluster_name(label),
            *number_cells([groups.sizes[group]]),
            *number_cells([100 * groups.sizes[group] / len(labels)], 1),
            *number_cells([means.get(label, np.nan)], 3),
            groups.summary(group),
        ]
        for group, label in enumerate(groups.labels[:MOST_CLUSTERS].tolist())
    ]
    last = msg("Members") if groups.members else msg("What sets it apart")
    yield Table([msg("Cluster"), msg("Size"), "%", msg("Silhouette"), last], rows)
    yield from rows_note(len(groups.labels), MOST_CLUSTERS)
    if not np.isnan(widths.mean):
        yield Text(msg("The mean silhouette is {value:.3f}.", value=widths.mean))
    yield from (Text(note, note=True) for note in widths.notes)


def means(subject: Subject) -> Iterator[Block]:
    groups = profiles(subject.run.prepare().prepared, labels_of(subject))
    shown = groups.labels[:MOST_CLUSTERS].tolist()
    yield Table(
        [msg("Column"), *map(subject.cluster_name, shown), msg("All")],
        [[each.column.name, *_typical(each, len(shown))] for each in groups.features[:MOST_ROWS]],
        msg("Each cluster's mean in the original units, or its commonest category."),
    )
    yield from rows_note(len(groups.features))


def _typical(feature: Feature, count: int) -> list[Content]:
    values = [*feature.typical[:count], feature.overall]
    return number_cells(values) if feature.shares is None else [*map(feature.text, values)]


def members(subject: Subject) -> Iterator[Block]:
    labels, name = labels_of(subject), subject.run.prepare().prepared.point_name
    found = clusters_then_noise(labels)
    for label in found[:MOST_CLUSTERS]:
        points = np.flatnonzero(labels == label).tolist()
        yield Text((subject.cluster_name(label), ": ", listed(points, name)))
    yield from rows_note(len(found), MOST_CLUSTERS)


def classes(subject: Subject) -> Iterator[Block]:
    known = subject.run.table.classes
    assert known is not None
    table = against_classes(subject.run.prepare().prepared, labels_of(subject), known)
    shown = table.rows[:MOST_CLUSTERS]
    counts = table.rows_for(shown)[:, :MOST_CLUSTERS]
    yield Text(
        msg(
            "The adjusted Rand index between the clusters and {name} is {value:.3f}. It is 1 for "
            "the same grouping, and about 0 for chance.",
            name=known.name,
            value=table.adjusted_rand,
        )
    )
    yield Table(
        [msg("Cluster"), *map(known.spell, table.columns[:MOST_CLUSTERS])],
        [
            [subject.cluster_name(k), *number_cells(n)]
            for k, n in zip(shown.tolist(), counts, strict=True)
        ],
    )
    if max(table.counts.shape) > MOST_CLUSTERS:
        yield Text(msg("Only a part of the data is shown."), note=True)


def outliers(subject: Subject) -> Iterator[Block]:
    outcome, name = subject.run.compute(), subject.run.prepare().prepared.point_name
    assert outcome.outliers is not None
    scores = np.asarray(outcome.outliers.scores)
    top = np.argsort(-scores, kind="stable")[:_MOST_OUTLIERS].tolist()
    columns = {msg("Point"): [*map(name, top)], msg("Score"): number_cells(scores[top])}
    if outcome.labels is not None:
        columns[msg("Cluster")] = [*map(subject.cluster_name, outcome.labels[top].tolist())]
    yield Text((msg("These rows are the most unusual."), " ", outcome.outliers.meaning))
    yield Table(list(columns), list(zip(*columns.values(), strict=True)))


def new_rows(subject: Subject) -> Iterator[Block]:
    assert subject.scene.new_rows is not None
    found = predict(subject.run, subject.scene.new_rows)
    count = min(len(found.table), MOST_ROWS)
    columns: dict[Content, list[Content]] = {msg("Row"): [*map(found.table.row_name, range(count))]}
    if found.labels is None:
        columns |= {name: number_cells(values[:count]) for name, values in found.columns.items()}
    else:
        columns[msg("Cluster")] = [*map(subject.cluster_name, found.labels[:count].tolist())]
    yield from map(Text, found.explanation)
    yield Table(list(columns), list(zip(*columns.values(), strict=True)))
    yield from rows_note(len(found.table))


def labels_of(subject: Subject) -> Ints:
    labels = subject.run.compute().labels
    assert labels is not None  # the contents offer these tables only with clusters
    return labels

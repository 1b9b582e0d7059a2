"""What a run found, stated briefly."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from clustviz.algorithms.pca.story import Principal
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg
from clustviz.core.timeline import NOISE, cluster_name
from clustviz.distance.notation import Notation
from clustviz.documents import Block, Content, Formula, Math, Request, Table, Text, tex
from clustviz.documents.notes import clusters_note, columns_note
from clustviz.handouts.inputs import MOST_COLUMNS
from clustviz.handouts.report.cells import rows_note
from clustviz.scene.run import Run

MOST_CLUSTERS = 30


def answer(run: Run, request: Request) -> Iterator[Block]:
    outcome, last = run.compute(), run.timeline[-1]
    write = Notation(run.prepare(), request)
    if isinstance(last.detail, Principal):
        yield from components(last.detail, request)
    else:
        yield Text(last.message)
    if outcome.labels is not None:
        yield from _members(write, outcome.labels)
    yield from _centres(write, outcome.fields)
    if outcome.cost:
        end = write.numbers.equals(outcome.cost.value)
        yield Formula(tex("$name $end", name=outcome.cost.label, end=end), strong=True)
    if outcome.tree is not None and write.shows_all:
        yield _branches(write, outcome.tree)
    if outcome.coordinates:
        columns = dict(list(outcome.coordinates.items())[:MOST_COLUMNS])
        rows: list[list[Content]] = [
            [write.name(point), *(write.decimals(values[point]) for values in columns.values())]
            for point in write.shown
        ]
        yield Table([msg("Point"), *columns], rows)
    yield from (Text(notice, note=True) for notice in run.notices)


def components(detail: Principal, request: Request) -> Iterator[Block]:
    """The eigenvalues with their shares, and the eigenvectors."""
    analysis, numbers = detail.analysis, replace(request.numbers, exact=False)
    axes, count = analysis.axes, min(analysis.kept, MOST_COLUMNS)
    names = [f"PC{k + 1}" for k in range(count)]
    lines = zip(names, axes.variances, axes.shares, axes.shares.cumsum(), strict=False)
    yield Table(
        [msg("Component"), msg("Eigenvalue"), msg("Share"), msg("Cumulative share")],
        [[name, numbers(x), _percent(share), _percent(total)] for name, x, share, total in lines],
    )
    prepared = analysis.prepared
    name_of = prepared.coordinate_name if prepared.columns else prepared.point_name
    loadings = axes.components[:count, :MOST_CLUSTERS].T
    yield Table(
        [msg("Eigenvector"), *names],
        [[name_of(i), *map(numbers, line)] for i, line in enumerate(loadings)],
    )
    yield from rows_note(axes.components.shape[1], MOST_CLUSTERS)
    if analysis.kept > count:
        note = msg(
            "Only the first {shown} of {n} components are shown.", shown=count, n=analysis.kept
        )
        yield Text(note, note=True)


def _percent(share: float) -> Content:
    return Math(f"{100 * share:.1f}", 100 * share), "%"


def clusters_then_noise(labels: Ints) -> list[int]:
    return sorted(np.unique(labels[labels >= NOISE]).tolist(), key=lambda label: label == NOISE)


def _members(write: Notation, labels: Ints) -> Iterator[Block]:
    found = clusters_then_noise(labels)
    rows: list[list[Content]] = []
    for label in found[:MOST_CLUSTERS]:
        members = np.flatnonzero(labels == label)
        names = [write.space.prepared.point_name(point) for point in members[: write.request.most]]
        listed = ", ".join(names) if len(names) == len(members) else ", ".join([*names[:5], "…"])
        rows.append([cluster_name(label), write.numbers(len(members)), listed])
    yield Table([msg("Cluster"), msg("Size"), msg("Members")], rows)
    yield from clusters_note(len(rows), len(found))


def _centres(write: Notation, fields: Mapping[str, Any]) -> Iterator[Block]:
    """In the original units, if the method has centres."""
    prepared = write.space.prepared
    centres = fields.get("centers", fields.get("means"))
    if centres is not None and prepared.keeps_columns:
        numbers = write.numbers.uniform(shown := centres[:MOST_CLUSTERS, :MOST_COLUMNS])
        yield Table(
            [msg("Centre"), *prepared.names[:MOST_COLUMNS]],
            [[cluster_name(k), *map(numbers, centre)] for k, centre in enumerate(shown)],
        )
        yield from columns_note(centres.shape[1], MOST_COLUMNS)


def _branches(write: Notation, tree: Floats) -> Table:
    """Each join of the dendrogram, from the lowest."""
    numbers = write.numbers.uniform(tree[:, 2])
    members = [[point] for point in range(len(write.space))]
    rows: list[list[Content]] = []
    for left, right, height, _ in tree:
        parts = members[int(left)], members[int(right)]
        members.append(sorted(parts[0] + parts[1]))
        names = (", ".join(map(write.space.prepared.point_name, part)) for part in parts)
        rows.append([" + ".join(f"{{{part}}}" for part in names), numbers(height)])
    return Table([msg("Branches"), msg("Height")], rows)

"""The working of the silhouette: a, b and s for each point."""

from collections.abc import Iterator

import numpy as np

from clustviz.core.arrays import Ints
from clustviz.core.messages import msg
from clustviz.distance.notation import MOST_CLUSTERS, Notation, ties
from clustviz.documents import (
    Block,
    Content,
    Formula,
    Marked,
    Math,
    Request,
    Table,
    Text,
    joined,
    tex,
)
from clustviz.quality.silhouette import Working, silhouette, work_out
from clustviz.space import Space

_MOST_AVERAGED = 3000  # points; the mean measures every pair
_MOST_IN_FULL = 3  # selected points


def silhouettes(space: Space, labels: Ints, request: Request) -> Iterator[Block]:
    """Nothing, if there are fewer than two clusters."""
    write = Notation(space, request, np.flatnonzero(labels >= 0))
    worked = {i: each for i in write.shown if (each := work_out(space, labels, i))}
    if not worked:
        return
    yield Text(
        msg(
            "For each point, a is its mean distance to the other points of its own cluster, and b "
            "is its mean distance to the points of the nearest other cluster."
        )
    )
    yield Formula(tex(r"s = \frac{b - a}{\max(a, b)}"))
    not_alone = [i for i, each in worked.items() if not np.isnan(each.a)]
    in_full = [i for i in not_alone if i in request.selected][:_MOST_IN_FULL] or not_alone[:1]
    for point in in_full:
        yield from _in_full(write, labels, point, worked[point])

    rows: list[list[Content]] = []
    for i, each in worked.items():
        cells = each.cluster, each.a, each.neighbour, each.b, each.s
        rows.append([write.name(i), *(Marked(write.decimals(cell), [i]) for cell in cells)])
    header = msg("Point"), msg("Cluster"), tex("a"), msg("Nearest other"), tex("b"), tex("s")
    yield Table(header, rows)
    yield from write.note()
    if len(not_alone) < len(worked):
        yield Text(msg("A point that is alone in its cluster has no a, and its s is 0."), note=True)
    if len(write.members) < len(labels):
        yield Text(msg("Noise points have no silhouette, and are left out."), note=True)
    if len(write.members) > _MOST_AVERAGED:
        yield Text(
            msg(
                "There are too many points to write out. The mean silhouette is on the Quality tab."
            ),
            note=True,
        )
        return
    whole = space.memo("silhouette", labels.tobytes(), lambda: silhouette(space, labels))
    order = whole.points.argsort()
    mean = write.in_decimals.mean(whole.values[order], whole.points[order], whole.mean)
    yield Text(msg("The mean of s scores the whole clustering. The nearer it is to 1, the better."))
    yield Formula(tex(r"\bar{s} = $mean", mean=mean), strong=True)


def _in_full(write: Notation, labels: Ints, point: int, worked: Working) -> Iterator[Block]:
    distances, numbers = write.space.distances_from(point), write.decimals
    others = (labels >= 0) & (np.arange(len(labels)) != point)
    means = {worked.cluster: worked.a, **worked.to_others}
    other_clusters = sorted(sorted(worked.to_others, key=means.__getitem__)[:MOST_CLUSTERS])

    def mean_to(k: int, start: Math) -> Formula:
        members = np.flatnonzero(others & (labels == k))
        mean = write.mean(distances[members], members, means[k], point)
        return Formula(tex("$start = $mean", start=start, mean=mean), [point])

    yield Text(msg("For example, for point {name}:", name=write.name(point)))
    yield mean_to(worked.cluster, tex("a"))
    if len(other_clusters) == 1:
        yield mean_to(worked.neighbour, tex("b"))
    else:
        for k in other_clusters:
            yield mean_to(k, tex(r"\bar{d}($x, C_{$k})", x=write.symbol(point), k=k))
        compared = [means[k] for k in other_clusters]
        listed, end = joined(map(numbers, compared)), numbers.equals(worked.b)
        yield Formula(tex(r"b = \min($listed) $end", listed=listed, end=end), [point])
        if ties(compared, worked.b).sum() > 1:
            yield Text(msg("Two clusters are equally near. Either gives the same b."))
    if larger := max(worked.a, worked.b):
        line = tex(
            r"s = \frac{$difference}{$larger} $end",
            difference=numbers.difference(worked.b, worked.a),
            larger=numbers(larger),
            end=numbers.equals(worked.s, worked.a, worked.b),
        )
        yield Formula(line, [point])

"""How much nearer each point is to its own cluster than to the next one (Rousseeuw, 1987)."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint, in_slices
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import NOISE
from clustviz.data.preparation import sample_of
from clustviz.distance.formulas import Rule, fill_row
from clustviz.distance.points import TILE
from clustviz.space import Space

SAMPLE_SIZE = 20_000  # charts and summaries measure at most this many points

_BAND = 512  # points of one cluster that are measured against the later points at a time


@dataclass(frozen=True, eq=False)
class Silhouette:
    """One entry per measured point, cluster by cluster. With one cluster, b and s are NaN."""

    points: Ints
    labels: Ints
    a: Floats  # the mean distance to the rest of its own cluster; NaN for a point on its own
    b: Floats  # the mean distance to the nearest other cluster
    clustered: int  # more than were measured, if they are a sample
    noise_share: float

    @property
    def values(self) -> Floats:
        return width(self.a, self.b)

    @property
    def mean(self) -> float:
        return float(self.values.mean()) if len(self.points) else np.nan

    def cluster_means(self) -> dict[int, float]:
        clusters, starts, sizes = np.unique(self.labels, return_index=True, return_counts=True)
        means = np.add.reduceat(self.values, starts) / sizes
        return dict(zip(clusters.tolist(), means.tolist(), strict=True))

    @property
    def notes(self) -> list[Message]:
        notes = []
        if np.isnan(self.mean):
            notes.append(msg("The silhouette needs at least two clusters."))
        elif len(self.points) < self.clustered:
            notes.append(
                msg(
                    "The silhouette uses a sample of {n} of {all} points.",
                    n=len(self.points),
                    all=self.clustered,
                )
            )
        if self.noise_share:
            notes.append(
                msg(
                    "The silhouette leaves out noise: {share:.3g}% of the points.",
                    share=100 * self.noise_share,
                )
            )
        return notes


@dataclass(frozen=True)
class Working:
    """One point's silhouette, measured against every other point."""

    cluster: int
    neighbour: int
    a: float
    b: float
    s: float
    to_others: dict[int, float]  # the mean distance to each other cluster; b is the least


def width(a: Floats, b: Floats) -> Floats:
    """s = (b − a) / max(a, b), or 0 for a point on its own or with a = b = 0."""
    larger = np.maximum(a, b)
    return np.divide(b - a, larger, out=np.where(np.isnan(b), np.nan, 0.0), where=larger > 0)


def silhouette_of_rows(space: Space, labels: Ints) -> Floats:
    """The exact value for each row of the table, or NaN where it has none."""
    found, values = silhouette(space, labels), np.full(len(space), np.nan)
    values[found.points] = found.values
    return space.prepared.per_row(values, np.nan)


def silhouette(space: Space, labels: Ints, sample: int | None = None) -> Silhouette:
    """Of the points that are in a cluster, or of a sample of them among themselves."""
    clustered = np.flatnonzero(labels >= 0)
    points = clustered if sample is None else clustered[_sample(labels[clustered], sample)]
    points = points[labels[points].argsort(kind="stable")]
    sizes = np.unique(labels[points], return_counts=True)[1]
    if len(sizes) < 2:
        a = b = np.full(len(points), np.nan)
    else:
        a, b = _mean_distances(space.rule, space.points[points], sizes)
    noise = np.count_nonzero(labels == NOISE)
    share = noise / (noise + len(clustered)) if noise else 0.0
    return Silhouette(points, labels[points], a, b, len(clustered), float(share))


def _sample(labels: Ints, size: int) -> Ints:
    """It has a point of every cluster, since any cluster may be the nearest to another."""
    drawn = sample_of(len(labels), size)
    missed = np.flatnonzero(~np.isin(labels, labels[drawn]))
    firsts = np.unique(labels[missed], return_index=True)[1]
    return np.append(drawn, missed[firsts[:size]])


def work_out(space: Space, labels: Ints, point: int) -> Working | None:
    """None where s is undefined. Of two clusters equally near, the lower-numbered is next."""
    own, others = int(labels[point]), labels >= 0
    if own < 0:
        return None
    others[point] = False
    distances = space.distances_from(point)
    sizes = np.bincount(labels[others], minlength=own + 1)
    means = np.bincount(labels[others], distances[others], own + 1) / np.where(sizes, sizes, np.nan)
    to_others = {k: float(means[k]) for k in np.flatnonzero(sizes).tolist() if k != own}
    if not to_others:
        return None
    neighbour = min(to_others, key=to_others.__getitem__)
    a, b = means[own], means[neighbour]
    return Working(own, neighbour, float(a), float(b), float(width(a, b)), to_others)


def _mean_distances(rule: Rule, points: Floats, sizes: Ints) -> tuple[Floats, Floats]:
    """a and b, for points sorted by cluster. Each pair is measured once, and counts for both."""
    count, columns = len(points), np.ascontiguousarray(points.T)
    edges = np.append(0, sizes.cumsum())
    own, b = np.zeros(count), np.full(count, np.inf)

    def measure(k: int, first: int, last: int, inward: Floats, start: int, stop: int) -> Floats:
        outward, scratch = np.zeros((last - first, len(sizes) - k)), np.empty((2, TILE))
        band, later = points[first:last], (first + start, first + stop)
        _add_pairs(rule, band, first, columns, edges[k:], *later, inward, outward, scratch)
        return outward

    for k, (begin, end) in enumerate(pairwise(edges.tolist())):
        inward = np.zeros(count)  # each point's total distance to the earlier points of cluster k
        for first in range(begin, end, _BAND):
            checkpoint(1 - (1 - first / count) ** 2)
            last = min(first + _BAND, end)
            cost = (last - first) * (len(columns) + 1) / 2
            parts = in_slices(partial(measure, k, first, last, inward), count - first, cost)
            outward = sum(parts[1:], parts[0])  # the band's totals to each cluster's later points
            own[first:last] = inward[first:last] + outward[:, 0]
            nearest_later = (outward[:, 1:] / sizes[k + 1 :]).min(axis=1, initial=np.inf)
            np.minimum(b[first:last], nearest_later, out=b[first:last])
        np.minimum(b[end:], inward[end:] / sizes[k], out=b[end:])
    return own / np.where(sizes > 1, sizes - 1, np.nan).repeat(sizes), b


@kernel(reorder=True)
def _add_pairs(
    rule: Rule,
    band: Floats,
    first: int,
    columns: Floats,
    edges: Ints,
    start: int,
    stop: int,
    inward: Floats,
    outward: Floats,
    scratch: Floats,
) -> None:
    """Measure the band, which begins at point `first`, against later points from start to stop."""
    for k in range(len(edges) - 1):
        end = min(edges[k + 1], stop)
        for tile in range(max(edges[k], start), end, TILE):
            for i in range(len(band)):
                begin = max(tile, first + i + 1)
                totals = inward[begin : min(tile + TILE, end)]
                distances = scratch[0][: len(totals)]
                fill_row(rule, band[i], columns, begin, distances, scratch[1])
                total = 0.0
                for j in range(len(totals)):
                    total += distances[j]
                    totals[j] += distances[j]
                outward[i, k] += total

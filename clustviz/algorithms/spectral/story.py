"""Spectral clustering, told as frames."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from clustviz.algorithms.kmeans.story import Centres
from clustviz.algorithms.spectral.graph import Graph
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message, msg, plural
from clustviz.core.reprs import brief
from clustviz.core.timeline import READY, UNASSIGNED, Chapter, Frame, Phase, Plane, unassigned
from clustviz.space import Space

PSEUDOCODE = (
    msg("link each point to its nearest neighbours"),
    msg("find the Laplacian's K smallest eigenvalues"),
    msg("move the points to their eigenvector coordinates"),
    msg("run K-means on those coordinates"),
    msg("give each original point its cluster"),
)

_GRAPH = Phase("graph", msg("link neighbours"), 0, r"W = \frac{A + A^\top}{2}")
_EIGENVALUES = Phase(
    "eigenvalues", msg("find eigenvalues"), 1, r"L u = \lambda D u, \quad L = D - W"
)
_EMBED = Phase("embed", msg("move the points"), 2, r"y_i = (u_1(i), \ldots, u_K(i))")
_KMEANS_LINE = 3
_RETURN = Phase("return", msg("move them back"), 4, "c(x_i) = c(y_i)")


@dataclass(frozen=True, eq=False)
class Spectral:
    """The detail of a frame of spectral clustering."""

    replay: "Replay"
    is_linked: bool = True  # the graph has been built
    is_solved: bool = True  # the eigenvalues have been found
    shades: Floats | None = None  # each point's entry in the eigenvector that colours it
    centres: Floats | None = None  # of K-means, in the plane of the eigenvectors
    changed: Ints | None = None  # the points that K-means has just moved to another cluster

    __repr__ = brief


@dataclass(frozen=True, eq=False)
class Replay:
    space: Space
    graph: Graph
    eigenvalues: Floats
    embedding: Floats

    @property
    def n_clusters(self) -> int:
        return int(self.embedding.shape[1])

    @property
    def axes(self) -> list[int]:
        """The eigenvectors that are drawn. The first is constant, so it is the last choice."""
        return {1: [0, 0], 2: [1, 0]}.get(self.n_clusters, [1, 2])

    @cached_property
    def positions(self) -> Floats:
        return np.ascontiguousarray(self.embedding[:, self.axes])

    def chapters(self, kmeans: list[Chapter]) -> Iterator[Chapter]:
        yield Chapter.of(READY, self._ready)
        yield Chapter.of(_GRAPH, self._linked)
        yield Chapter.of(_EIGENVALUES, self._solved)
        yield Chapter.of(_EMBED, self._embedded)
        for chapter in kmeans:
            if chapter.frame(0).labels[0] != UNASSIGNED:  # its choice of a start is not shown
                phase = replace(chapter.phase, line=_KMEANS_LINE)
                yield replace(chapter, phase=phase, frame=partial(self._clustering, chapter.frame))
        labels = kmeans[-1].frame(kmeans[-1].length - 1).labels
        yield Chapter.of(_RETURN, partial(self._returned, labels))

    def notices(self, asked_neighbours: int) -> Iterator[Message]:
        if self.graph.n_neighbors != asked_neighbours:
            yield msg(
                "With {asked} neighbours, all {n} points would be linked to each other, "
                "so {used} are used.",
                asked=asked_neighbours,
                n=len(self.space),
                used=self.graph.n_neighbors,
            )
        if self.graph.piece_count > self.n_clusters > 1:
            yield msg(
                "The graph has {pieces} connected components, more than K = {k}. Each small "
                "component was joined to the nearest large one. Raise K or the number of "
                "neighbours.",
                pieces=self.graph.piece_count,
                k=self.n_clusters,
            )

    @property
    def _plane(self) -> Plane:
        x, y = (msg("Eigenvector {n}", n=axis + 1) for axis in self.axes)
        if self.n_clusters <= 3:
            return Plane((x, y), msg("The points at their eigenvector coordinates"))
        return Plane((x, y), msg("Two of the {n} eigenvector coordinates", n=self.n_clusters))

    @property
    def _shades(self) -> Floats | None:
        return self.embedding[:, 1] if self.n_clusters > 1 else None

    def _unlabelled(self, message: Message, detail: Spectral) -> Frame[Spectral]:
        return Frame(unassigned(len(self.space)), message, detail)

    def _ready(self) -> Frame[Spectral]:
        n, k = len(self.space), self.n_clusters
        message = msg("The {n} points will be divided into K = {k} clusters.", n=n, k=k)
        return self._unlabelled(message, Spectral(self, is_linked=False, is_solved=False))

    def _linked(self) -> Frame[Spectral]:
        message = plural(
            "Each point is linked to its {k} nearest points, counting itself. The graph has {n} "
            "connected component.",
            "Each point is linked to its {k} nearest points, counting itself. The graph has {n} "
            "connected components.",
            k=self.graph.n_neighbors,
            n=self.graph.piece_count,
        )
        return self._unlabelled(message, Spectral(self, is_solved=False))

    def _solved(self) -> Frame[Spectral]:
        k = self.n_clusters
        smallest = [float(f"{value:.3g}") for value in self.eigenvalues[: k + 1]]
        if len(smallest) > k:
            message = msg(
                "The K smallest eigenvalues are {values}, and the next is {following}. Each "
                "connected component gives an eigenvalue of 0, and a weakly linked part gives a "
                "small one.",
                values=smallest[:k],
                following=smallest[k],
            )
        else:
            message = msg("The eigenvalues are {values}.", values=smallest)
        return self._unlabelled(message, Spectral(self, shades=self._shades))

    def _embedded(self) -> Frame[Spectral]:
        if self.graph.piece_count >= self.n_clusters:
            message = msg(
                "Each point's entries in the first K eigenvectors are its new coordinates. All "
                "the points of a connected component get the same position."
            )
        else:
            message = msg(
                "Each point's entries in the first K eigenvectors are its new coordinates. "
                "Strongly linked points end up close together."
            )
        frame = self._unlabelled(message, Spectral(self, shades=self._shades))
        return replace(frame, positions=self.positions, plane=self._plane)

    def _clustering(self, step: Callable[[int], Frame[Centres]], index: int) -> Frame[Spectral]:
        frame = step(index)
        centres = frame.detail.positions[:, self.axes]
        detail = Spectral(self, centres=centres, changed=frame.detail.changed)
        return Frame(frame.labels, frame.message, detail, self.positions, self._plane)

    def _returned(self, labels: Ints) -> Frame[Spectral]:
        one, other = self.graph.links
        message = msg(
            "The points are back in their original positions, and keep their clusters. Links "
            "between different clusters: {cut} of {links}.",
            cut=np.count_nonzero(labels[one] != labels[other]),
            links=self.graph.link_count,
        )
        return Frame(labels, message, Spectral(self))

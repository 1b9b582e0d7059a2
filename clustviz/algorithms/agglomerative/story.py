"""A finished tree as frames, one for each merge."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from clustviz.algorithms.agglomerative import working
from clustviz.algorithms.agglomerative.linkages import COMPLETE, SINGLE, Linkage
from clustviz.algorithms.agglomerative.worked_matrix import WorkedMatrix, worked_matrices
from clustviz.algorithms.tree.hierarchy import Cut, Hierarchy, TreeDetail
from clustviz.algorithms.tree.linkage import lay_out, linkage_from_edges
from clustviz.algorithms.tree.pairs import cophenetic_correlation, farthest_pairs
from clustviz.algorithms.tree.working import stopped
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg, plural, told_apart
from clustviz.core.parameters import Values
from clustviz.core.reprs import brief
from clustviz.core.timeline import READY, Chapter, Frame, Phase, unassigned
from clustviz.distance.mds import whether_euclidean
from clustviz.distance.measures import Measure
from clustviz.space import Space

MERGE = Phase("merge", msg("merge"), 2)
STOP = Phase("stop", msg("cut the tree"), 4)


def pseudocode(measure: Measure, values: Values) -> tuple[Message, ...]:
    return (
        msg("make each point a cluster"),
        msg("repeat"),
        msg("    merge the two closest clusters"),
        msg("    update the distances to the new cluster"),
        msg("until K clusters remain")
        if values["distance_threshold"] is None
        else msg("until the next merge is above the cut height"),
    )


@dataclass(frozen=True, eq=False)
class Merging(TreeDetail):
    """The detail of an agglomerative frame."""

    linkage: Linkage
    pair: Ints | None  # the two points whose distance is the height, if there are such
    matrix: WorkedMatrix | None

    __repr__ = brief


@dataclass(frozen=True, eq=False)
class Replay:
    tree: Hierarchy
    linkage: Linkage
    pairs: Ints | None
    matrices: list[WorkedMatrix]  # empty if there are too many points

    @staticmethod
    def of(space: Space, linkage: Linkage, ends: Ints, heights: Floats) -> "Replay":
        """From the merges in order, each given by one point of either side."""
        rows = linkage_from_edges(ends, heights)
        layout = lay_out(rows)
        checkpoint()
        pairs = ends if linkage.rule == SINGLE else None
        if linkage.rule == COMPLETE:
            pairs = farthest_pairs(space, rows, layout)
        correlation = cophenetic_correlation(space, rows, layout)
        tree = Hierarchy(space, rows, layout, linkage.height_name, correlation, len(space))
        return Replay(tree, linkage, pairs, worked_matrices(tree, linkage))

    def notices(self) -> Iterator[Message]:
        if self.tree.space.given and self.linkage.needs_means:
            yield whether_euclidean(self.tree.space, msg("{name} linkage", name=self.linkage.label))
        if inversions := len(self.tree.inversions):
            yield plural(
                "{n} merge is lower than an earlier one (an inversion). After a merge, the new "
                "centroid can be nearer to another cluster than the two merged clusters were to "
                "each other.",
                "{n} merges are lower than earlier ones (inversions). After a merge, the new "
                "centroid can be nearer to another cluster than the two merged clusters were to "
                "each other.",
                n=inversions,
            )

    def chapters(self, cut: Cut) -> Iterator[Chapter]:
        merge, stop = (replace(phase, formula=self.linkage.formula) for phase in (MERGE, STOP))
        yield Chapter.of(READY, lambda: self._ready(cut))
        yield Chapter(merge, len(self.tree) - cut.count, lambda row: self._merged(cut, row))
        last = self._stopped(cut)
        yield Chapter.of(stop, lambda: last)

    def _between_merges(self, cut: Cut, count: int, done: bool) -> Merging:
        matrix = self.matrices[-count] if self.matrices else None
        unmarked = matrix and WorkedMatrix(matrix.nodes, matrix.distances)
        return Merging(self.tree, cut, count, None, done, self.linkage, None, unmarked)

    def _ready(self, cut: Cut) -> Frame[Merging]:
        count = len(self.tree)
        message = plural(
            "There is {n} point, in a cluster of its own.",
            "Each of the {n} points starts in a cluster of its own.",
            n=count,
        )
        detail = self._between_merges(cut, count, done=False)
        return Frame(
            unassigned(count), message, detail, working=partial(working.ready, self.linkage)
        )

    def _merged(self, cut: Cut, row: int) -> Frame[Merging]:
        count = len(self.tree) - 1 - row
        pair = None if self.pairs is None else self.pairs[row]
        matrix = self.matrices[row] if self.matrices else None
        detail = Merging(self.tree, cut, count, row, False, self.linkage, pair, matrix)
        return Frame(
            self.tree.layout.cut(count, lone=False),
            self._sentence(row),
            detail,
            working=partial(working.merged, self.tree, self.linkage, row, matrix),
        )

    def _stopped(self, cut: Cut) -> Frame[Merging]:
        if cut.count == 1:
            message = msg("Every point is in one cluster: the tree is complete.")
        else:
            message = msg(
                "Stopped at {k} clusters. The next merge would be at height {height}.",
                k=cut.count,
                height=self.tree.heights[1 - cut.count],
            )
        return Frame(
            self.tree.layout.cut(cut.count),
            message,
            self._between_merges(cut, cut.count, True),
            working=partial(stopped, self.tree, cut, False),
        )

    def _sentence(self, row: int) -> Message:
        tree = self.tree
        children, height = tree.layout.children[row], tree.linkage[row, 2]
        a, b = tree.layout.in_row_order(children)
        values = {"a": tree.name(a), "b": tree.name(b), "height": height}
        if children.max() < len(tree):
            return msg(
                "Merged points {a} and {b}. They are the closest pair, {height} apart.", **values
            )
        if self.pairs is not None:
            pair = sorted(self.pairs[row], key=lambda point: point in tree.layout.members(b))
            values["p"], values["q"] = map(tree.name, pair)
        match self.linkage.name:
            case "single":
                return msg(
                    "Merged {a} and {b}: their nearest points, {p} and {q}, are {height} apart.",
                    **values,
                )
            case "complete":
                return msg(
                    "Merged {a} and {b}: their farthest points, {p} and {q}, are {height} apart.",
                    **values,
                )
            case "average":
                return msg(
                    "Merged {a} and {b}: the mean of the {n} distances between their points is "
                    "{height}.",
                    n=tree.layout.sizes[children].prod(),
                    **values,
                )
            case "ward":
                return msg(
                    "Merged {a} and {b}, because that increases the sum of squares least, by "
                    "{rise}. The height is √(2×{rise}) = {height}.",
                    rise=float(height) * float(height) / 2,
                    **values,
                )
        if row in tree.inversions:
            values["before"], values["height"] = told_apart(tree.heights[children].max(), height)
            return msg(
                "Merged {a} and {b}: their centroids are {height} apart. This is an inversion: "
                "the height is lower than that of the earlier merge, {before}.",
                **values,
            )
        return msg("Merged {a} and {b}: their centroids are {height} apart.", **values)

"""A finished tree as frames, split by split."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from clustviz.algorithms.divisive.bisecting import Bisection
from clustviz.algorithms.divisive.diana import Splinter
from clustviz.algorithms.divisive.working import Split
from clustviz.algorithms.kmeans.history import StepKind
from clustviz.algorithms.tree.hierarchy import Cut, Hierarchy, TreeDetail
from clustviz.algorithms.tree.working import stopped
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message, msg, plural, told_apart
from clustviz.core.parameters import Values
from clustviz.core.reprs import brief
from clustviz.core.timeline import READY, Chapter, Frame, Phase, StepEnds, unassigned
from clustviz.distance.measures import Measure

_DIFFERENCE = r"\bar{d}(i, C \setminus S) - \bar{d}(i, S)"
DIAMETER = r"\text{height} = \max_{i, j \in C} d(i, j)"
SPREAD = r"\text{height} = \sqrt{2J}, \quad J = \sum_{i \in C} \|x_i - \mu\|^2"
MANHATTAN_SPREAD = r"\text{height} = J = \sum_{i \in C} \|x_i - \mu\|_1"
_CHOOSE = Phase("choose", msg("choose a cluster"), 2, DIAMETER)
_START = Phase("start", msg("start a splinter group"), 3, r"S \leftarrow \arg\max_i \bar{d}(i, C)")
_MOVE = Phase("move", msg("move a point"), 4, rf"\arg\max_i [{_DIFFERENCE}]")
_SPLIT = Phase("split", msg("split"), 5, rf"{_DIFFERENCE} \le 0")


def pseudocode(measure: Measure, values: Values) -> tuple[Message, ...]:
    diana = (
        msg("    take the cluster with the largest diameter"),
        msg("    its farthest point starts a splinter group"),
        msg("    add the points nearer to that group"),
        msg("    make the splinter group a new cluster"),
    )
    bisecting = (
        msg("    take the cluster with the largest cost J"),
        msg("    pick two centres by K-means++"),
        msg("    update and assign until nothing changes"),
        msg("    make each of the two parts a cluster"),
    )
    return (
        msg("put every point in one cluster"),
        msg("repeat"),
        *(diana if values["method"] == "diana" else bisecting),
        msg("until there are K clusters")
        if values["distance_threshold"] is None
        else msg("until no cluster is above the cut height"),
    )


@dataclass(frozen=True, eq=False)
class Splitting(TreeDetail):
    """The detail of a divisive frame. While a split is under way, `count` leaves it out."""

    downwards = True

    widest: Ints | None = None  # the two points that give the diameter
    changed: Ints | None = None
    splinter: Ints | None = None  # so far; its last point has just left
    centres: Floats | None = None  # of the side that stays and the side that leaves

    __repr__ = brief


@dataclass(frozen=True, eq=False)
class Replay:
    """In its methods, `count` is the number of clusters before the split in question."""

    tree: Hierarchy
    cut: Cut

    def chapters(
        self, records: list[Splinter] | list[Bisection], formula: str
    ) -> Iterator[Chapter]:
        yield Chapter.of(READY, self._ready)
        for count in range(1, self.cut.count):
            record = records[count - 1]
            if isinstance(record, Splinter):
                yield from self._splintering(count, record)
            else:
                yield from self._bisecting(count, record, formula)
        last = self._stopped()
        yield Chapter.of(Phase("stop", msg("cut the tree"), 6, formula), lambda: last)

    def _splintering(self, count: int, splinter: Splinter) -> Iterator[Chapter]:
        moved = partial(self._moved, count, splinter)
        yield Chapter.of(_CHOOSE, partial(self._chosen, count, splinter), StepEnds.NONE)
        yield Chapter(_START, 1, moved, StepEnds.NONE)
        yield Chapter(_MOVE, len(splinter.points) - 1, lambda i: moved(i + 1), StepEnds.NONE)
        yield Chapter.of(_SPLIT, partial(self._split, count, splinter))

    def _bisecting(self, count: int, bisection: Bisection, formula: str) -> Iterator[Chapter]:
        choose = Phase("choose", _CHOOSE.action, 2, formula)
        yield Chapter.of(choose, partial(self._chosen, count, bisection), StepEnds.NONE)
        if bisection.history:
            steps = bisection.history.half_steps
            rounds = [i for i, step in enumerate(steps) if step.kind is StepKind.ASSIGN][1:-1]
            assigned = partial(self._assigned, count, bisection)
            seed = Phase("seed", msg("pick two centres"), 3, formula)
            iterate = Phase("iterate", msg("update and assign"), 4, formula)
            yield Chapter(seed, 1, assigned, StepEnds.NONE)
            yield Chapter(iterate, len(rounds), lambda i: assigned(rounds[i]), StepEnds.NONE)
        split = Phase("split", _SPLIT.action, 5, formula)
        yield Chapter.of(split, partial(self._split, count, bisection))

    def _under_way(self, count: int, **marks: np.ndarray) -> Splitting:
        return Splitting(self.tree, self.cut, count, len(self.tree) - 1 - count, False, **marks)

    def _node(self, count: int) -> int:
        return 2 * len(self.tree) - 1 - count

    def _ready(self) -> Frame[Splitting]:
        count = len(self.tree)
        message = plural(
            "There is {n} point, in one cluster.", "All {n} points start in one cluster.", n=count
        )
        return Frame(unassigned(count), message, Splitting(self.tree, self.cut, 1, None, False))

    def _chosen(self, count: int, record: Splinter | Bisection) -> Frame[Splitting]:
        node = self._node(count)
        values = {"name": self.tree.name(node), "height": self.tree.heights[node]}
        if isinstance(record, Bisection):
            detail, steps = self._under_way(count), None
            message = msg(
                "The next cluster to split is {name}, because it has the largest cost, J = "
                "{cost}. Its height is {height}.",
                cost=record.cost,
                **values,
            )
        else:
            detail = self._under_way(count, widest=record.widest)
            steps = Split(self.tree, count, record).chosen
            message = msg(
                "The next cluster to split is {name}, because it has the largest diameter, "
                "{height}.",
                **values,
            )
        return Frame(self.tree.layout.cut(count), message, detail, working=steps)

    def _moved(self, count: int, splinter: Splinter, index: int) -> Frame[Splitting]:
        leavers, name = splinter.points[: index + 1], self.tree.name(splinter.points[index])
        labels = self.tree.layout.cut(count)
        labels[leavers] = count
        if index == 0:
            message = msg(
                "Point {name} starts a splinter group: its mean distance to the others, {mean}, "
                "is the largest.",
                name=name,
                mean=splinter.means[0, 0],
            )
        else:
            rest, group = told_apart(*splinter.means[index])
            message = msg(
                "Point {name} moves to the splinter group. Its mean distance is {rest} to the "
                "remaining points, but only {group} to the group. No other point has a larger "
                "difference.",
                name=name,
                rest=rest,
                group=group,
            )
        detail = self._under_way(count, changed=leavers[-1:], splinter=leavers)
        steps = partial(Split(self.tree, count, splinter).moved, index)
        return Frame(labels, message, detail, working=steps)

    def _assigned(self, count: int, bisection: Bisection, index: int) -> Frame[Splitting]:
        assert bisection.history
        step, cost = bisection.history.half_steps[index], bisection.history.costs()[index]
        members = np.sort(self.tree.layout.members(self._node(count)))
        labels = self.tree.layout.cut(count)
        labels[members[bisection.history.labels_after(index) == bisection.leaving]] = count
        if index == 0:
            message = msg(
                "Two centres were picked, and each point joined the nearer one. J is {cost}.",
                cost=cost,
            )
        else:
            message = plural(
                "The centres moved and {n} point changed cluster. J is {cost}.",
                "The centres moved and {n} points changed cluster. J is {cost}.",
                n=len(step.changed),
                cost=cost,
            )
        centres = self._centres(bisection, index)
        detail = self._under_way(count, changed=members[step.changed], centres=centres)
        return Frame(labels, message, detail)

    def _centres(self, bisection: Bisection, index: int) -> Floats:
        assert bisection.history
        centres = bisection.history.half_steps[index].centres[
            [1 - bisection.leaving, bisection.leaving]
        ]
        return self.tree.space.transform.backward(centres)

    def _split(self, count: int, record: Splinter | Bisection) -> Frame[Splitting]:
        tree, row = self.tree, len(self.tree) - 1 - count
        stays, leaves = sorted(tree.layout.children[row], key=tree.layout.numbers.__getitem__)
        sides, centres = {"a": tree.name(leaves), "b": tree.name(stays)}, None
        steps = None
        if isinstance(record, Splinter):
            steps = partial(Split(tree, count, record).moved, len(record.points))
            message = msg(
                "No remaining point is nearer to the splinter group on average, so {a} splits "
                "from {b}.",
                **sides,
            )
        elif record.history is None:
            message = msg(
                "These points are all equal, so the first, {a}, splits from {b}.", **sides
            )
        else:
            before, after = told_apart(record.cost, record.history.cost)
            centres = self._centres(record, -1)
            message = msg(
                "K-means split {a} from {b}; their J fell from {before} to {after}.",
                before=before,
                after=after,
                **sides,
            )
        detail = Splitting(tree, self.cut, count + 1, row, False, centres=centres)
        return Frame(tree.layout.cut(count + 1), message, detail, working=steps)

    def _stopped(self) -> Frame[Splitting]:
        tree, count = self.tree, self.cut.count
        if count == len(tree):
            message = msg("Every point is in a cluster of its own, so the tree is complete.")
        else:
            message = plural(
                "Stopped at {n} cluster. The next split would be at height {height}.",
                "Stopped at {n} clusters. The next split would be at height {height}.",
                n=count,
                height=tree.heights[-count],
            )
        detail = Splitting(tree, self.cut, count, None, True)
        steps = partial(stopped, tree, self.cut, True)
        return Frame(tree.layout.cut(count), message, detail, working=steps)

"""The quiz question about agglomerative clustering: which two clusters merge next?"""

import numpy as np

from clustviz.algorithms.agglomerative.linkages import AVERAGE, COMPLETE, SINGLE, WARD
from clustviz.algorithms.agglomerative.story import MERGE, Merging
from clustviz.core.arrays import Ints
from clustviz.core.messages import msg, told_apart
from clustviz.core.timeline import Timeline
from clustviz.scene.run import Run
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.question import REACH, ROUNDING, Question, Verdict, draw_ring
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.views.hierarchy.overlay import MEASURED


class WhichPair(Question):
    detail, giveaways = Merging, (MEASURED,)
    most_points = 5000  # a wrong pair is measured in full
    _ALL_THE_WAY, _LAST_CLUSTERS = 30, 8  # among more points, only the last merges are asked

    def __init__(self, run: Run, index: int) -> None:
        super().__init__(run, index)
        self._merge: Merging = self.outcome.detail
        assert self._merge.row is not None
        self._row = self._merge.row
        made = len(self._merge.tree) + self._row  # the number of nodes before this merge
        self.candidates = np.flatnonzero(self._merge.tree.parents[:made] >= made).tolist()
        self.prompt = msg(
            "With {linkage} linkage, which two clusters merge next? Click a point of each.",
            linkage=self._merge.linkage.label,
        )

    @staticmethod
    def frames(timeline: Timeline) -> Ints:
        points, merges = len(timeline[0].labels), timeline.frames_of(MERGE.name)
        most = points if points <= WhichPair._ALL_THE_WAY else WhichPair._LAST_CLUSTERS
        clusters = points - np.arange(len(merges))  # before each merge
        answers = merges[(clusters > 2) & (clusters <= most)]
        return answers - 1  # a question comes one frame before its answer

    def candidate_at(self, context: DrawContext, pointer: Pointer) -> int | None:
        node = pointer.nearest(context.projection.positions, REACH)
        while node is not None and node not in self.candidates:
            node = int(self._merge.tree.parents[node])
        return node

    def pick(self, candidate: int) -> bool:
        self.picked = [] if candidate in self.picked else [*self.picked, candidate]
        return len(self.picked) == 2

    def judge(self) -> Verdict:
        tree = self._merge.tree
        height, pair = tree.linkage[self._row, 2], tree.layout.children[self._row]
        if set(self.picked) == set(pair):
            return Verdict(True, msg("Those two are the closest, at {height}.", height=height))
        distance, (a, b) = self._picked_distance(), map(tree.name, pair)
        if distance <= height * ROUNDING:
            return Verdict(
                True,
                msg(
                    "Your pair is tied for the closest, at {height}. The algorithm merged {a} "
                    "and {b}.",
                    height=height,
                    a=a,
                    b=b,
                ),
            )
        far, near = told_apart(distance, height)
        return Verdict(
            False,
            msg(
                "Your two clusters are {far} apart, but {a} and {b} are {near} apart.",
                far=far,
                near=near,
                a=a,
                b=b,
            ),
        )

    def draw(self, sketch: Sketch, context: DrawContext, answered: bool) -> None:
        members = self._merge.tree.layout.members
        for node in self.picked:
            draw_ring(sketch, context, members(node), 5)
        if self.marked is not None and not answered:
            places = context.projection.positions[members(self.marked)]
            sketch.marks(places, theme().accent, shapes.RING, context.point_size + 13)

    def _picked_distance(self) -> float:
        """The linkage distance between the picked clusters, from its definition."""
        layout, rule = self._merge.tree.layout, self._merge.linkage.rule
        a, b = (self.space.points[layout.members(node)] for node in self.picked)
        if not self._merge.linkage.needs_means:
            distances = self.space.between(a, b)
            by_rule = {
                SINGLE: distances.min(),
                COMPLETE: distances.max(),
                AVERAGE: distances.mean(),
            }
            return float(by_rule[rule])
        weight = 2 * len(a) * len(b) / (len(a) + len(b)) if rule == WARD else 1
        return float(np.sqrt(weight) * np.linalg.norm(a.mean(axis=0) - b.mean(axis=0)))


QUESTIONS = (WhichPair,)

"""The Euclidean distances between five points, which all differ."""

from typing import Any

import numpy as np

from clustviz.core.messages import msg
from clustviz.distance.notation import Notation
from clustviz.distance.working import distances
from clustviz.documents import Request, Text
from clustviz.handouts.draft import Part, section
from clustviz.handouts.exercises.kind import Kind, Problem, grid_points, pairwise_distances

_POINTS = 5
_PAIRS = np.triu_indices(_POINTS, 1)
_SETTINGS = {"metric": "euclidean", "scale": "none"}

_GIVEN = msg("Use Euclidean distance.")
_TASKS = (
    msg("Work out the distance between every two points."),
    msg("Write down the distance matrix."),
    msg("Which two points are closest, and which two are farthest apart?"),
)


class DistanceProblem(Problem):
    """Its run serves only to measure the points."""

    @property
    def solved_by(self) -> str:
        return "distances"

    def answer(self) -> dict[str, Any]:
        return {"distances": self.run.prepare().matrix()}

    def solution(self, request: Request, level: int) -> list[list[Part]]:
        space = self.run.prepare()
        write, between = Notation(space, request), space.matrix()[_PAIRS]
        (a, b), (c, d) = np.transpose(_PAIRS)[[between.argmin(), between.argmax()]].tolist()
        conclusion = msg(
            "The closest points are {a} and {b}. The farthest apart are {c} and {d}.",
            a=write.name(a),
            b=write.name(b),
            c=write.name(c),
            d=write.name(d),
        )
        return [
            section(msg("Distances"), distances(space, request), level),
            section(msg("Answer"), [Text(conclusion)], level),
        ]


def attempt(rng: np.random.Generator) -> Problem | None:
    points = grid_points(rng, _POINTS)
    between = pairwise_distances(points, points)[_PAIRS]
    if len(np.unique(between)) < len(between):
        return None
    return DistanceProblem(points, "kmedoids", _SETTINGS, _GIVEN, _TASKS)


KIND = Kind("distances", msg("Distances"), 60, attempt)

"""Running one algorithm again and again, on samples of the points or on random ones."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from clustviz.algorithms.contract import Algorithm
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.loops import many_runs
from clustviz.core.jobs import checkpoint, equal_part, in_threads
from clustviz.core.parameters import SEED, Values
from clustviz.space import Space

T = TypeVar("T")

_FEW_VALUES = 1_000_000
_THREADS = 3  # a third of a small run is Python, so more would only wait for each other


@dataclass(frozen=True)
class Clusterer:
    """An algorithm with all its settings, which can be applied to any Space."""

    algorithm: Algorithm
    values: Values

    def with_count(self, count: int) -> "Clusterer":
        return replace(self, values={**self.values, str(self.algorithm.count): count})

    def threads(self, space: Space) -> int:
        """How many runs to make at once. A large run uses all cores itself, and much memory."""
        return _THREADS if self.algorithm.is_light and space.points.size <= _FEW_VALUES else 1

    def labels(self, space: Space) -> Ints:
        algorithm, values = self.algorithm, self.values
        checkpoint()
        own = {parameter.name: values[parameter.name] for parameter in algorithm.parameters}
        story = algorithm.run(space, values[SEED.name], **own)
        try:
            while True:
                next(story)
        except StopIteration as end:
            found: Ints = end.value.labels
            return found


def repeat(trial: Callable[[int], T], count: int, threads: int) -> list[T]:
    """`trial(0)`, `trial(1)` and so on."""

    def as_part(index: int) -> T:
        with equal_part(index, count):
            return trial(index)

    with many_runs():
        return in_threads(as_part, count, threads)


def subset(space: Space, chosen: Ints) -> Space:
    """Some of the points, with the scaling and the distances that they have among all."""
    prepared = replace(space.prepared, points=space.prepared.points[chosen])
    if prepared.by_columns:
        prepared = replace(prepared, columns=tuple(prepared.columns[i] for i in chosen))
    else:
        prepared = replace(prepared, rows=prepared.rows[chosen])
    return replace(space, prepared=prepared, points=space.points[chosen], _memos={})


def with_points(space: Space, points: Floats) -> Space:
    """With each point replaced by another, in prepared coordinates. The metric stays."""
    prepared = replace(space.prepared, points=points)
    return replace(space, prepared=prepared, points=space.embed(points), _memos={})

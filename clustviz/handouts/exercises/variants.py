"""The kinds of exercise, and different variants of one."""

from collections.abc import Iterator

import numpy as np

from clustviz.core.discovery import declared_in
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg
from clustviz.core.parameters import Choice, Integer
from clustviz.handouts.exercises.kind import Kind, Problem

KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in sorted(declared_in(f"{__package__}.kinds.*", "KIND"), key=lambda kind: kind.rank)
}

TOPIC = Choice(
    "kind",
    msg("Topic"),
    msg("The method that the exercise is about."),
    next(iter(KINDS)),
    {name: kind.label for name, kind in KINDS.items()},
)
COUNT = Integer("count", msg("Variants"), msg("How many different sheets to make."), 30, high=500)


def variants(kind: Kind, seed: int) -> Iterator[Problem]:
    """An endless series. None repeats earlier points, even shifted or in another order."""
    rng = np.random.default_rng(seed)
    seen: set[bytes] = set()
    while True:
        checkpoint()
        if problem := kind.attempt(rng):
            shape = np.unique(problem.points - problem.points.min(axis=0), axis=0).tobytes()
            if shape not in seen:
                seen.add(shape)
                yield problem

"""What a kind of exercise declares, and the parts that the kinds share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg
from clustviz.data import table as tables
from clustviz.documents import Request
from clustviz.handouts.draft import Part, Subject
from clustviz.handouts.solution import stages
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup

LARGEST = 10  # coordinates are whole numbers from 0 to this
NAMES = ascii_uppercase


@dataclass(frozen=True, eq=False)
class Problem:
    """Points named A, B, C and so on, and a question about them."""

    points: Floats
    algorithm: str
    settings: Mapping[str, Any]  # keywords for `clustviz.run`, which state all that is given
    given: Message
    tasks: tuple[Message, ...]

    @cached_property
    def table(self) -> tables.Table:
        count = len(self.points)
        kind, role = tables.Kind.TEXT, tables.Role.IDENTIFIER
        names = tables.Column("name", np.arange(count, dtype=float), kind, role, (*NAMES[:count],))
        columns = names, *map(tables.Column, "xy", self.points.T)
        return tables.Table(columns, msg("Practice problem"), same_units=True)

    @cached_property
    def run(self) -> Run:
        run = Run(self.table, Setup.of(self.algorithm, **self.settings))
        run.compute()
        return run

    def answer(self) -> dict[str, Any]:
        outcome = self.run.compute()
        return {**({} if outcome.labels is None else {"labels": outcome.labels}), **outcome.fields}

    def solution(self, request: Request, level: int) -> list[list[Part]]:
        """In stages, which can be revealed one at a time."""
        return stages(Subject.of(self.run), request, level)

    @property
    def solved_by(self) -> str:
        """The name under "algorithm" in answers.json."""
        return self.algorithm


@dataclass(frozen=True)
class Kind:
    name: str
    label: Message
    rank: int  # its place in the list
    attempt: Callable[[np.random.Generator], Problem | None]  # None if the points drawn do not suit


def grid_points(rng: np.random.Generator, count: int, largest: int = LARGEST) -> Floats:
    """Different points with whole coordinates from 0 to `largest`."""
    side = largest + 1
    return np.column_stack(np.divmod(rng.choice(side**2, count, replace=False), side)).astype(float)


def pairwise_distances(points: Floats, others: Floats, order: int = 2) -> Floats:
    """Manhattan for order 1, and Euclidean for 2. Much quicker than a run, for rejecting points."""
    return np.asarray(np.linalg.norm(points[:, None] - others, order, axis=2))


def has_clear_minimum(values: ArrayLike) -> bool:
    """Whether the least value of each row is less than all the others."""
    ordered = np.sort(values)
    return not np.isclose(ordered[..., 0], ordered[..., 1]).any()

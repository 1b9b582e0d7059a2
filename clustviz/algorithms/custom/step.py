"""What a user's generator function yields."""

from collections.abc import Iterator, ValuesView
from copy import deepcopy
from dataclasses import dataclass, fields
from typing import Any

from clustviz.core.reprs import brief


@dataclass(frozen=True, eq=False)
class Step:
    """One step of your own algorithm. It copies its values, so you can go on changing yours.

    message: a sentence that says what has just happened.
    labels: each point's cluster, as whole numbers, booleans or words. -1 or "noise" is noise,
        and None is a point that has no cluster yet.
    centers: one row of coordinates for each cluster, drawn as stars.
    positions: one row for each point, to draw the points somewhere else.
    links: pairs of point numbers, drawn as lines.

    Labels and centres stay until a later step gives others. Positions and links last for one step.
    """

    message: object = ""
    labels: Any = None
    centers: Any = None
    positions: Any = None
    links: Any = None

    __repr__ = brief

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, Iterator | ValuesView | set):
                value = list(value)
            object.__setattr__(self, field.name, deepcopy(value))

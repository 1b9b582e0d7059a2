"""What an algorithm declares, and the checks that several of them share."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Integer, Parameter, Values
from clustviz.core.timeline import Chapter
from clustviz.distance.measures import Measure
from clustviz.space import Space

# An algorithm yields chapters, and notices as plain messages. It returns the result's fields;
# the result's labels are those of the last frame.
Story = Generator[Chapter | Message, None, dict[str, Any]]

# The metrics whose best centre is a mean, and those with either a mean or a median.
WITH_MEANS = ("euclidean", "mahalanobis")
WITH_CENTRES = (*WITH_MEANS, "manhattan")

N_CLUSTERS = Integer(
    "n_clusters", msg("Clusters K"), msg("How many clusters to look for."), 3, high=1000
)


@dataclass(frozen=True)
class Algorithm:
    name: str
    label: Message
    summary: Message
    rank: int  # its place in the menu
    run: Callable[..., Story]  # takes a Space, a seed and the parameters by name
    parameters: tuple[Parameter, ...]
    pseudocode: Callable[[Measure, Values], tuple[Message, ...]]
    check_compatible: Callable[[Measure, Values], InputError | None] = lambda measure, values: None
    takes_metric: bool = True
    is_random: Callable[[Values], bool] = lambda values: False  # whether the seed matters
    gives_labels: bool = True
    count: str | None = None  # the parameter that sets the number of clusters
    fine_steps: Message | None = None  # names the switch for resting on every frame
    fine_by_default: bool = False
    # From a result's fields, the parameters that make edited data begin the same way.
    same_start: Callable[[Values], Values] = lambda fields: {}


def require_distinct(space: Space, count: int) -> None:
    """Refuse to look for more clusters than there are different points."""
    distinct: set[bytes] = set()
    for top in range(0, len(space), step := count + 100):  # the first rows usually settle it
        checkpoint()
        rows = np.fmin(space.points[top : top + step], np.inf) + 0.0  # one spelling of NaN and of 0
        distinct.update(rows.view(f"V{rows[0].nbytes}").ravel().tolist())
        if len(distinct) >= count:
            return
    raise space.prepared.too_few(
        plural(
            "There is only {n} distinct point, so {count} clusters cannot be made.",
            "There are only {n} distinct points, so {count} clusters cannot be made.",
            n=len(distinct),
            count=count,
        )
    )

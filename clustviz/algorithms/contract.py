"""What an algorithm declares, what it is given, and what it returns."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from clustviz.algorithms.outliers import Outliers
from clustviz.algorithms.prediction import Predictor
from clustviz.algorithms.script import Script
from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Integer, Parameter, Values
from clustviz.core.timeline import Chapter
from clustviz.distance.measures import Measure
from clustviz.space import Space

# The metrics whose best centre is a mean, and those with either a mean or a median.
WITH_MEANS = ("euclidean", "mahalanobis")
WITH_CENTRES = (*WITH_MEANS, "manhattan")

N_CLUSTERS = Integer(
    "n_clusters", msg("Clusters K"), msg("How many clusters to look for."), 3, high=1000
)


@dataclass(frozen=True)
class Cost:
    """The quantity that an algorithm makes as small as it can."""

    label: Message
    value: float


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a finished run offers. Sweeps, exports and scripts ask this, and never test a name.

    Labels and coordinates have one entry for each point of the Space.
    """

    labels: Ints | None
    fields: Mapping[str, Any]  # the named results that Python and the command line give out
    _: KW_ONLY
    cost: Cost | None = None
    bic: float | None = None
    tree: Floats | None = None  # SciPy's linkage matrix
    coordinates: Mapping[str, Floats] = field(default_factory=dict)  # new columns, by heading
    automatic: Values = field(default_factory=dict)  # the parameters as worked out from the data
    same_start: Values = field(default_factory=dict)  # settings that start edited data the same way
    script: Callable[[Script], None] | None = None  # repeats the run with scikit-learn or SciPy
    predictor: Predictor | None = None  # without one, a new row joins its nearest row's cluster
    outliers: Outliers | None = None


# An algorithm yields chapters of frames, and notices as plain messages.
Story = Generator[Chapter | Message, None, Outcome]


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
    finds_clusters: bool = True  # so that the right pages are offered before the run ends
    count: str | None = None  # the parameter that sets the number of clusters
    fine_steps: Message | None = None  # the label of the switch that pauses at every frame
    fine_by_default: bool = False
    is_light: bool = False  # so quick and lean that it is rerun unasked, and several runs at once


def uses_medians(measure: Measure) -> bool:
    """Whether the best centre of a cluster is its median rather than its mean."""
    return measure.name == "manhattan"


def require_distinct(space: Space, count: int) -> None:
    """Refuse to look for more clusters than there are different points."""
    distinct: set[bytes] = set()
    step = count + 100  # the first rows are usually enough
    for top in range(0, len(space), step):
        checkpoint()
        rows = np.fmin(space.points[top : top + step], np.inf) + 0.0  # equal values, equal bytes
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

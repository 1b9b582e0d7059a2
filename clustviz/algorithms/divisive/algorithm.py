"""Divisive clustering: split the highest cluster until there are enough."""

from functools import partial

import numpy as np

from clustviz.algorithms.contract import N_CLUSTERS, WITH_CENTRES, Algorithm, Story
from clustviz.algorithms.divisive import bisecting, diana
from clustviz.algorithms.divisive.division import Group, Record, divide
from clustviz.algorithms.divisive.story import DIAMETER, Replay, pseudocode
from clustviz.algorithms.kmeans.story import USES_MEDIANS
from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.algorithms.tree.pairs import cophenetic_correlation
from clustviz.algorithms.tree.stopping import THRESHOLD, find_cut, outcome_of, require_enough
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import Message, msg
from clustviz.core.parameters import Choice, Values
from clustviz.distance.limits import require_at_most
from clustviz.distance.measures import Measure
from clustviz.distance.precomputed import needs_coordinates
from clustviz.space import Space

# Bisecting K-means splits small data down to single points, and other data this far at first.
_SMALL, _FIRST_CLUSTERS = 200, 16


def divisive(
    space: Space,
    seed: int,
    *,
    method: str,
    n_clusters: int | None,
    distance_threshold: float | None,
) -> Story:
    require_enough(space, n_clusters)
    records: list[diana.Splinter] | list[bisecting.Bisection]
    if method == "diana":
        require_at_most(space, diana.MOST_POINTS, msg("DIANA"))
        tree, records = space.memo("diana", None, lambda: _diana(space))
        formula = DIAMETER
    else:
        tree, records = _bisect_far_enough(space, seed, n_clusters, distance_threshold)
        formula = "height = √(2J),  J = Σ_{i ∈ C} ‖x_{i} − μ‖^{2}"
        if space.measure.name == "manhattan":
            formula = "height = J = Σ_{i ∈ C} ‖x_{i} − μ‖_{1}"
            yield USES_MEDIANS
    cut = yield from find_cut(tree, n_clusters, distance_threshold)
    yield from Replay(tree, cut).chapters(records, formula)
    if method == "diana":
        return outcome_of(tree, cut, divisive_coefficient=_coefficient(tree))
    return outcome_of(tree, cut)


def _diana(space: Space) -> tuple[Hierarchy, list[diana.Splinter]]:
    return _grow(space, diana.Cluster(space, np.arange(len(space))), len(space), msg("Diameter"))


def _bisect_far_enough(
    space: Space, seed: int, count: int | None, height: float | None
) -> tuple[Hierarchy, list[bisecting.Bisection]]:
    """Past the cut, so that there is a tree to drag it through. A deeper tree begins the same."""

    def bisect(most: int) -> tuple[Hierarchy, list[bisecting.Bisection]]:
        root = bisecting.Cluster(space, np.arange(len(space)), np.random.default_rng(seed))
        return _grow(space, root, most, msg("Spread"))

    most = len(space) if len(space) <= _SMALL else _FIRST_CLUSTERS
    while True:
        if most >= len(space) or most > (count or 0):
            tree, records = space.memo(f"bisecting to {most}", seed, partial(bisect, most))
            if most >= len(space) or height is None or tree.count_at(height) < most:
                return tree, records
        most *= 4


def _grow(
    space: Space, root: Group[Record], most: int, height_name: Message
) -> tuple[Hierarchy, list[Record]]:
    linkage, layout, records = divide(root, most)
    finest = len(records) + 1
    correlation = cophenetic_correlation(space, linkage, layout) if finest == len(space) else None
    return Hierarchy(space, linkage, layout, height_name, correlation, finest), records


def _coefficient(tree: Hierarchy) -> float | None:
    """One less the mean diameter, relative to the whole, of each point's last cluster."""
    if not tree.heights[-1]:
        return None
    lone_children = (tree.layout.children < len(tree)).sum(axis=1)
    return float(1 - lone_children @ tree.linkage[:, 2] / tree.heights[-1] / len(tree))


def _check_compatible(measure: Measure, values: Values) -> InputError | None:
    if values["method"] == "diana" or measure.name in WITH_CENTRES:
        return None
    use_diana = Remedy(msg("Use DIANA"), {"method": "diana"})
    if not measure.has_coordinates:
        return needs_coordinates(msg("Bisecting K-means"), use_diana)
    return InputError(
        msg(
            "Bisecting K-means moves centres to means, which do not minimise {metric} distance. "
            "DIANA works with every metric.",
            metric=measure.label,
        ),
        use_diana,
    )


ALGORITHM = Algorithm(
    "divisive",
    msg("Divisive"),
    msg("Builds a tree from the top down, by splitting the widest cluster again and again."),
    rank=40,
    run=divisive,
    parameters=(
        Choice(
            "method",
            msg("Method"),
            msg("How a cluster is split. Bisecting K-means suits large data."),
            "diana",
            {"diana": msg("DIANA"), "bisecting": msg("Bisecting K-means")},
        ),
        N_CLUSTERS,
        THRESHOLD,
    ),
    pseudocode=pseudocode,
    check_compatible=_check_compatible,
    is_random=lambda values: values["method"] == "bisecting",
    count="n_clusters",
    fine_steps=msg("Within splits"),
    fine_by_default=True,
)

"""The settings of K-means, and the checks on them."""

import numpy as np

from clustviz.algorithms.contract import N_CLUSTERS, WITH_CENTRES
from clustviz.algorithms.starts import AUTOMATIC_START, prepared_centre
from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import msg
from clustviz.core.parameters import ChoiceOrPoints, Integer, Values
from clustviz.data.magnitudes import largest_value
from clustviz.distance.measures import Measure
from clustviz.distance.precomputed import needs_coordinates
from clustviz.space import Space

GivenCentres = tuple[str | tuple[float, ...], ...]  # each is a row's name or coordinates


def starts_at_random(values: Values) -> bool:
    return isinstance(values["init"], str)


PARAMETERS = (
    N_CLUSTERS,
    ChoiceOrPoints(
        "init",
        msg("Start"),
        msg("How the first centres are chosen."),
        "k-means++",
        {
            "k-means++": msg("K-means++"),
            "random": msg("Random points"),
            "farthest": msg("Farthest first"),
        },
        counted_by="n_clusters",
    ),
    Integer(
        "n_init",
        msg("Starts"),
        msg(
            "How many times K-means is run from different starting centres. The run with the "
            "lowest cost J is shown."
        ),
        10,
        high=1000,
        advanced=True,
        applies=starts_at_random,
    ),
    Integer(
        "start",
        msg("Play start"),
        msg(
            "Show the start with this number instead of the best one. The first start is number 1."
        ),
        None,
        high=1000,
        advanced=True,
        applies=starts_at_random,
    ),
    Integer(
        "candidates",
        msg("Candidates"),
        msg(
            "K-means++ draws this many candidates for each centre and keeps the best one. The "
            "textbook method draws 1. The default is 2 + ln K, as in scikit-learn."
        ),
        None,
        high=100,
        advanced=True,
        applies=lambda values: values["init"] == "k-means++",
    ),
    Integer(
        "max_iter",
        msg("Iterations"),
        msg("Stop after this many iterations, even if points still change cluster."),
        300,
        high=100_000,
        advanced=True,
    ),
)


def check_compatible(measure: Measure, values: Values) -> InputError | None:
    if measure.name in WITH_CENTRES:
        return None
    if not measure.has_coordinates:
        return needs_coordinates(msg("K-means"))
    return InputError(
        msg(
            "K-means moves each centre to a mean, but the mean does not minimise {metric} "
            "distance. K-medoids works with every metric.",
            metric=measure.label,
        ),
        Remedy(msg("Use K-medoids"), {"algorithm": "kmedoids"}),
    )


def require_start(start: int | None, n_init: int) -> None:
    if start is not None and start > n_init:
        raise InputError(
            msg(
                "There is no start number {start}, because the number of starts is {n}.",
                start=start,
                n=n_init,
            )
        )


def given_centres(space: Space, given: GivenCentres, count: int) -> Floats:
    """Convert the user's starting centres from the original units to those of the space."""
    prepared = space.prepared
    width = prepared.to_original(prepared.points[:1]).shape[1]
    shape = len(given), next((len(each) for each in given if isinstance(each, tuple)), width)
    if shape != (count, width):
        raise InputError(
            msg(
                "init must be {count} centres by {width} columns, but it is {rows} by {columns}.",
                count=count,
                width=width,
                rows=shape[0],
                columns=shape[1],
            ),
            AUTOMATIC_START,
        )
    with np.errstate(all="ignore"):
        centres = np.array([prepared_centre(prepared, each) for each in given])
        if prepared.scaling.transforms and not np.isfinite(centres).all():
            reason = msg(
                "A starting centre has a value to which its column's transform cannot be applied."
            )
            raise InputError(reason, AUTOMATIC_START)
        centres = space.embed(centres)
    if not (np.abs(centres) <= largest_value(space.points.size)).all():
        raise InputError(
            msg(
                "The starting centres are too far from the data for their distances to be "
                "calculated."
            )
        )
    return centres

"""What the user can set for spectral clustering, and how much data it takes."""

from clustviz.algorithms.contract import N_CLUSTERS
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import msg
from clustviz.core.parameters import Integer
from clustviz.space import Space

MOST_POINTS = 200_000

PARAMETERS = (
    N_CLUSTERS,
    Integer(
        "n_neighbors",
        msg("Neighbours"),
        msg("Each point is linked to this many of its nearest points, counting itself."),
        10,
        low=2,
        high=200,
    ),
)


def require_usable_size(space: Space) -> None:
    if len(space) < 2:
        raise space.prepared.too_few(msg("A graph of neighbours needs at least two points."))
    if len(space) > MOST_POINTS:
        raise InputError(
            msg(
                "Spectral clustering takes at most {limit} rows; this data has {n}. Use a sample.",
                limit=MOST_POINTS,
                n=len(space),
            ),
            Remedy(msg("Use a sample of {n} rows", n=MOST_POINTS), {"sample": MOST_POINTS}, True),
        )

"""HDBSCAN's parameters, and their values where the user has set none."""

from clustviz.core.errors import Remedy
from clustviz.core.messages import msg
from clustviz.core.parameters import Integer
from clustviz.space import Space

_LARGEST_AUTOMATIC_MIN_SAMPLES = 15  # more neighbours than this cost time and change little

PARAMETERS = (
    Integer(
        "min_cluster_size",
        msg("Smallest cluster"),
        msg(
            "A group with fewer points than this is noise, not a cluster. The default is 0.5% of "
            "the points, but at least 5."
        ),
        None,
        low=2,
    ),
    Integer(
        "min_samples",
        msg("minPts"),
        msg(
            "A point's core distance is the distance to its minPts-th nearest point, counting "
            "itself. By default, minPts equals the smallest cluster size. If that size is "
            "automatic too, minPts is at most 15."
        ),
        None,
    ),
)


def checked_sizes(
    space: Space, min_cluster_size: int | None, min_samples: int | None
) -> tuple[int, int]:
    """The smallest cluster size and minPts. Refuses data with too few points for them."""
    if len(space) < 2:
        raise space.prepared.too_few(msg("HDBSCAN needs at least 2 points."))
    if min_cluster_size is None:  # a fixed 5 breaks large data into thousands of tiny clusters
        min_cluster_size = max(5, len(space) // 200)
        usual = min(min_cluster_size, _LARGEST_AUTOMATIC_MIN_SAMPLES)
    else:
        usual = min_cluster_size
    min_samples = min_samples or min(usual, len(space))
    if min_samples > len(space):
        raise space.prepared.too_few(
            msg(
                "minPts is {least}, but there are only {n} points.", least=min_samples, n=len(space)
            ),
            Remedy(msg("Reset minPts"), {"min_samples": None}),
        )
    return min_cluster_size, min_samples

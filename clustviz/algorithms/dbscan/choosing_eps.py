"""The values of ε and minPts that DBSCAN uses where the user has set none."""

from collections.abc import Generator

from clustviz.algorithms.dbscan.knee import knee_eps
from clustviz.algorithms.dbscan.parameters import KNEE
from clustviz.algorithms.dbscan.stability import stability_by_eps
from clustviz.core.messages import Message, msg
from clustviz.space import Space

# Small tables with many features can have too few rows for the usual minPts. In larger ones that
# is not the cause of finding one cluster, and trying again would be slow.
_MOST_POINTS_TO_RETRY = 5000


def automatic_settings(
    space: Space, eps: float | None, min_samples: int | None, rule: str
) -> Generator[Message, None, tuple[float, int]]:
    """Returns ε and minPts. It yields a notice where it has to depart from the usual choice."""
    usual = min_samples or usual_min_samples(space)
    if eps is not None or rule == KNEE:
        return eps or knee_eps(space, usual), usual

    may_lower = min_samples is None and len(space) <= _MOST_POINTS_TO_RETRY
    least = usual
    while (eps := stability_by_eps(space, least).best) is None and may_lower and least > 2:
        least = max(least // 2, 2)
    if eps is None:
        return knee_eps(space, usual), usual
    if least < usual:
        yield msg(
            "No ε gives two clusters with the usual minPts = {usual}, so minPts = {least} is used.",
            usual=usual,
            least=least,
        )
    return eps, least


def usual_min_samples(space: Space) -> int:
    """Twice the number of features, but no more than the number of points."""
    return min(2 * space.dimensions, max(len(space), 2))

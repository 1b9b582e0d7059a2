"""K-medoids by PAM: BUILD K medoids greedily, then make the best SWAP until none helps."""

from clustviz.algorithms.contract import (
    N_CLUSTERS,
    Algorithm,
    Story,
    require_distinct,
)
from clustviz.algorithms.kmedoids.outcome import outcome_of
from clustviz.algorithms.kmedoids.pam import Solution, assign, best_addition, best_swap, lowers
from clustviz.algorithms.kmedoids.parameters import INIT, GivenRows, given_medoids
from clustviz.algorithms.kmedoids.story import Search, pseudocode
from clustviz.core.arrays import Floats
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.messages import msg
from clustviz.distance.limits import require_at_most
from clustviz.space import Space

LARGEST = 10_000  # rows; their matrix takes 800 MB


def pam(distances: Floats, n_clusters: int, given: list[int]) -> list[Solution]:
    """The solution after each move, starting from the given medoids if there are any."""
    state = assign(distances, given)
    moves = [state.solution] if given else []

    # BUILD: add the medoid that lowers the cost most, until there are K.
    for k in range(len(given), n_clusters):
        checkpoint(0.2 + 0.3 * k / n_clusters)
        state = assign(distances, [*state.medoids, best_addition(distances, state)])
        moves.append(state.solution)
    first_swap = len(moves)

    # SWAP: replace one medoid with another point, for as long as that lowers the cost.
    while n_clusters < len(distances):
        checkpoint(1 - 0.5 * first_swap / len(moves))  # how many swaps will come is unknown
        swapped = assign(distances, best_swap(distances, state))
        if not lowers(state.solution.cost, swapped.solution.cost):
            break
        state = swapped
        moves.append(state.solution)
    return moves


def kmedoids(space: Space, seed: int, *, n_clusters: int, init: str | GivenRows) -> Story:
    require_at_most(space, LARGEST, msg("K-medoids"))
    require_distinct(space, n_clusters)
    with progress_between(0, 0.2):
        distances = space.matrix()
    given = [] if isinstance(init, str) else given_medoids(space, init, n_clusters)

    search = Search(space, tuple(pam(distances, n_clusters, given)), bool(given))
    yield from search.notices()
    yield from search.chapters()
    return outcome_of(search)


ALGORITHM = Algorithm(
    "kmedoids",
    msg("K-medoids"),
    msg("Picks K of the points themselves as centres, so it works with every metric."),
    rank=20,
    run=kmedoids,
    parameters=(N_CLUSTERS, INIT),
    pseudocode=pseudocode,
    count="n_clusters",
)

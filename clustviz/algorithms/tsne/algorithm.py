"""t-SNE (van der Maaten and Hinton, 2008): a layout in the plane that keeps neighbours together."""

from collections import deque
from collections.abc import Iterator

from clustviz.algorithms.contract import Algorithm, Outcome, Story
from clustviz.algorithms.tsne.descent import Descent, Layout, starting_positions
from clustviz.algorithms.tsne.divergence import Divergence
from clustviz.algorithms.tsne.parameters import (
    EXAGGERATION,
    MAX_ITER,
    PERPLEXITY,
    Schedule,
)
from clustviz.algorithms.tsne.probabilities import Probabilities, neighbour_probabilities
from clustviz.algorithms.tsne.story import PSEUDOCODE, TITLES, Replay
from clustviz.core.arrays import Floats
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg
from clustviz.space import Space


def layouts(space: Space, p: Probabilities, schedule: Schedule, seed: int) -> Iterator[Layout]:
    """Gradient descent on KL(P ‖ Q). It yields the start, and then every few iterations."""
    divergence = Divergence(p.joint())
    descent = Descent(starting_positions(space, seed))
    yield Layout.of(0, descent.positions, divergence)

    for iteration in range(1, schedule.iterations + 1):
        exaggeration = EXAGGERATION if iteration <= schedule.exaggerated else 1
        attraction, repulsion = divergence.forces(descent.positions)
        gradient = 4 * (exaggeration * attraction - repulsion)
        descent.step(gradient, learning_rate=len(space) / (4 * exaggeration))
        checkpoint(iteration / schedule.iterations)
        if schedule.is_shown(iteration):
            yield Layout.of(iteration, descent.positions, divergence)


def embed(
    space: Space,
    seed: int = 0,
    perplexity: float = PERPLEXITY.default,
    max_iter: int = MAX_ITER.default,
) -> Floats:
    """The final layout alone, with one row for each point."""
    p = neighbour_probabilities(space, perplexity)
    return deque(layouts(space, p, Schedule(max_iter), seed), maxlen=1)[0].positions


def tsne(space: Space, seed: int, *, perplexity: float, max_iter: int) -> Story:
    p, schedule = neighbour_probabilities(space, perplexity), Schedule(max_iter)
    replay = Replay(space, p, schedule)
    yield from replay.opening(perplexity)
    for layout in layouts(space, p, schedule, seed):
        yield replay.add(layout)

    fields = {
        "embedding": space.prepared.per_row(layout.positions, float("nan")),
        "kl_divergence": layout.divergence,
    }
    return Outcome(None, fields, coordinates=dict(zip(TITLES, layout.positions.T, strict=True)))


ALGORITHM = Algorithm(
    "tsne",
    msg("t-SNE"),
    msg("Lays the points out in a plane so that neighbours stay close together."),
    rank=85,
    run=tsne,
    parameters=(PERPLEXITY, MAX_ITER),
    pseudocode=lambda measure, values: PSEUDOCODE,
    is_random=lambda values: True,
    finds_clusters=False,
)

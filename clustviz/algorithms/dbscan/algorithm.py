"""DBSCAN: clusters spread from crowded points to their neighbours, and the rest is noise."""

from functools import partial

from clustviz.algorithms.contract import Algorithm, Outcome, Story
from clustviz.algorithms.dbscan.expansion import sweep
from clustviz.algorithms.dbscan.radius import suggested_eps
from clustviz.algorithms.dbscan.script import write_script
from clustviz.algorithms.dbscan.story import Replay, advice, pseudocode
from clustviz.core.jobs import progress_between
from clustviz.core.messages import msg
from clustviz.core.parameters import Integer, Number
from clustviz.neighbours.spanning_tree import require_searchable
from clustviz.space import Space


def dbscan(space: Space, seed: int, *, eps: float | None, min_samples: int | None) -> Story:
    require_searchable(space)
    if min_samples is None:
        min_samples = min(2 * space.dimensions, max(len(space), 2))
    searching = 0.5 if eps is None else 0.0
    with progress_between(0, searching):
        eps = eps or suggested_eps(space, min_samples)
    with progress_between(searching, 1):
        replay = Replay(space, eps, min_samples, sweep(space, eps, min_samples))
    yield from advice(replay)
    yield from replay.chapters()
    fields = {
        "core": space.prepared.per_row(replay.sweep.core, False),
        "eps": eps,
        "min_samples": min_samples,
    }
    chosen = {"eps": eps, "min_samples": min_samples}
    script = partial(write_script, eps=eps, min_samples=min_samples)
    return Outcome(replay.sweep.labels, fields, automatic=chosen, script=script)


ALGORITHM = Algorithm(
    "dbscan",
    msg("DBSCAN"),
    msg("Finds clusters of any shape by spreading through crowded places; the rest is noise."),
    rank=50,
    run=dbscan,
    parameters=(
        Number(
            "eps",
            msg("Radius ε"),
            msg(
                "Points at most this far apart are neighbours. "
                "By default it is a little above the knee of the k-distance chart."
            ),
            None,
            above_low=True,
        ),
        Integer(
            "min_samples",
            msg("minPts"),
            msg(
                "A core point has at least this many points within ε, counting itself. "
                "By default it is twice the number of features."
            ),
            None,
        ),
    ),
    pseudocode=pseudocode,
    fine_steps=msg("Point by point"),
    fine_by_default=True,
)

"""The settings of K-medoids, and the check on given medoids."""

from clustviz.algorithms.starts import AUTOMATIC_START, starting_point
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.core.parameters import ChoiceOrRows
from clustviz.space import Space

INIT = ChoiceOrRows(
    "init",
    msg("Start"),
    msg(
        "How the first medoids are chosen. BUILD adds them one at a time, or you can name the "
        "rows yourself."
    ),
    "build",
    {"build": msg("Greedy (BUILD)")},
    counted_by="n_clusters",
)

GivenRows = tuple[str | int, ...]


def given_medoids(space: Space, rows: GivenRows, count: int) -> list[int]:
    medoids = [starting_point(space.prepared, row) for row in rows]
    if len(medoids) != count or len(set(medoids)) != count:
        reason = msg("K = {k} needs exactly that many starting medoids, all different.", k=count)
        raise InputError(reason, AUTOMATIC_START)
    return medoids

"""Every algorithm, by name, in menu order."""

from clustviz.algorithms.contract import Algorithm
from clustviz.core.discovery import declared_in
from clustviz.core.messages import msg
from clustviz.core.parameters import Choice

ALGORITHMS: dict[str, Algorithm] = {
    algorithm.name: algorithm
    for algorithm in sorted(
        declared_in("clustviz.algorithms.*.algorithm", "ALGORITHM"), key=lambda a: a.rank
    )
}

METHOD = Choice(
    "algorithm",
    msg("Algorithm"),
    msg("The method to step through."),
    "kmeans",
    {name: algorithm.label for name, algorithm in ALGORITHMS.items()},
)

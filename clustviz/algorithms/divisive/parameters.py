"""The settings of divisive clustering, and the check on its metric."""

from clustviz.algorithms.contract import N_CLUSTERS, WITH_CENTRES
from clustviz.algorithms.tree.stopping import THRESHOLD
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import msg
from clustviz.core.parameters import Choice, Values
from clustviz.distance.measures import Measure
from clustviz.distance.precomputed import needs_coordinates

PARAMETERS = (
    Choice(
        "method",
        msg("Method"),
        msg("How a cluster is split. Bisecting K-means is the better choice for large data."),
        "diana",
        {"diana": msg("DIANA"), "bisecting": msg("Bisecting K-means")},
    ),
    N_CLUSTERS,
    THRESHOLD,
)


def check_compatible(measure: Measure, values: Values) -> InputError | None:
    if values["method"] == "diana" or measure.name in WITH_CENTRES:
        return None
    use_diana = Remedy(msg("Use DIANA"), {"method": "diana"})
    if not measure.has_coordinates:
        return needs_coordinates(msg("Bisecting K-means"), use_diana)
    return InputError(
        msg(
            "Bisecting K-means moves each centre to a mean, but the mean does not minimise "
            "{metric} distance. DIANA works with every metric.",
            metric=measure.label,
        ),
        use_diana,
    )

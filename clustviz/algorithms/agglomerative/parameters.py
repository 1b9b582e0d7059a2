"""The settings of agglomerative clustering, and the check on its metric."""

from clustviz.algorithms.agglomerative.linkages import LINKAGES
from clustviz.algorithms.contract import N_CLUSTERS, WITH_MEANS
from clustviz.algorithms.tree.stopping import THRESHOLD
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import msg
from clustviz.core.parameters import Choice, Values
from clustviz.distance.measures import Measure

PARAMETERS = (
    Choice(
        "linkage",
        msg("Linkage"),
        msg("How the distance between two clusters is measured."),
        "ward",
        {name: linkage.label for name, linkage in LINKAGES.items()},
    ),
    N_CLUSTERS,
    THRESHOLD,
)


def check_compatible(measure: Measure, values: Values) -> InputError | None:
    linkage = LINKAGES[values["linkage"]]
    if not linkage.needs_means or measure.name in WITH_MEANS or not measure.has_coordinates:
        return None
    return InputError(
        msg(
            "{linkage} linkage uses the means of the clusters, so it needs Euclidean or "
            "Mahalanobis distance, not {metric}. Single, complete and average linkage work with "
            "every metric.",
            linkage=linkage.label,
            metric=measure.label,
        ),
        Remedy(msg("Use average linkage"), {"linkage": "average"}),
    )

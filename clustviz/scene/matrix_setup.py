"""The method and the metric that a table starts with, depending on whether it is a matrix."""

from typing import Any

from clustviz.data.matrix import Content, content_of
from clustviz.data.table import Table
from clustviz.distance.measures import METRIC, PRECOMPUTED
from clustviz.distance.precomputed import USE_AVERAGE_LINKAGE
from clustviz.scene.setup import Setup

_FOR_COVARIANCES: dict[str, Any] = {"algorithm": "pca"}


def suited_to(table: Table, setup: Setup) -> Setup:
    """For a table that has just been opened. A method that cannot take it is replaced."""
    if (content := content_of(table)) is None:
        return setup if setup.measure.has_coordinates else setup.changed(metric=METRIC.default)
    setup = setup.changed(metric=PRECOMPUTED.name)
    refused = setup.algorithm.check_compatible(setup.measure, setup.values)
    if refused or (content is Content.DISTANCES and not setup.algorithm.takes_metric):
        setup = setup.changed(
            **(_FOR_COVARIANCES if content is Content.COVARIANCES else USE_AVERAGE_LINKAGE.settings)
        )
    if (count := setup.algorithm.count) and (setup.values[count] or 0) > len(table):
        fewer: dict[str, Any] = {count: len(table)}
        setup = setup.changed(**fewer)
    return setup

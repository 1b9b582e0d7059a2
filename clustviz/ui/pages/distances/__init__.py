"""The Distances tab: one pair worked out, that pair under every measure, and the whole matrix."""

from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.ui.pages.distances.matrix import MatrixPage
from clustviz.ui.pages.distances.pair import PairPage
from clustviz.ui.pages.distances.readings import ReadingsPage
from clustviz.ui.pages.distances.weights import WeightsPage
from clustviz.ui.pages.page import Page, Tab


def _has_a_pair(state: PlayerState) -> bool:
    return state.projection is not None and len(state.projection.space) > 1


def _uses_gower(state: PlayerState) -> bool:
    return state.run.setup.measure.name == "gower"


PAGES = (
    Page("pair", Tab.DISTANCES, msg("Calculation"), PairPage, _has_a_pair),
    Page("measures", Tab.DISTANCES, msg("All measures"), ReadingsPage, _has_a_pair, 1),
    Page("distance-matrix", Tab.DISTANCES, msg("Matrix"), MatrixPage, _has_a_pair, 2),
    Page("gower-weights", Tab.DISTANCES, msg("Weights"), WeightsPage, _uses_gower, 3),
)

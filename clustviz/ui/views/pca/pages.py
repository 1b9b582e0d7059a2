"""PCA beside the canvas. The covariance matrix comes first; the rest appear with the first axis."""

from clustviz.algorithms.pca.story import Principal, PrincipalOfMatrix
from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.ui.pages.page import Page, Tab, with_detail
from clustviz.ui.views.pca.matrices import CovarianceChart, LoadingsChart
from clustviz.ui.views.pca.reconstruction import ReconstructionPage
from clustviz.ui.views.pca.scree import ScreePage


def _has_axes(state: PlayerState) -> bool:
    return isinstance(state.detail, Principal) and state.detail.found > 0


def _has_points(state: PlayerState) -> bool:
    return _has_axes(state) and not isinstance(state.detail, PrincipalOfMatrix)


PAGES = (
    Page("scree", Tab.STEPS, msg("Scree"), ScreePage, _has_axes),
    Page("loadings", Tab.STEPS, msg("Loadings"), LoadingsChart, _has_axes),
    Page("rebuild", Tab.STEPS, msg("Reconstruction"), ReconstructionPage, _has_points),
    Page("covariance", Tab.STEPS, msg("Covariance"), CovarianceChart, with_detail(Principal)),
)

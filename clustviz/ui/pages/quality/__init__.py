"""The Quality tab: choosing K, and judging the clusters that are on the canvas."""

from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.ui.pages.page import Page, Tab
from clustviz.ui.pages.quality.choose_k import ChooseKPage
from clustviz.ui.pages.quality.classes import ClassesPage
from clustviz.ui.pages.quality.profiles import ProfilesPage
from clustviz.ui.pages.quality.silhouette import SilhouettePage
from clustviz.ui.pages.quality.stability import StabilityPage


def _has_count(state: PlayerState) -> bool:
    return state.run.space is not None and state.run.setup.algorithm.count is not None


def _has_labels(state: PlayerState) -> bool:
    return state.frame is not None and state.run.setup.algorithm.finds_clusters


def _has_result(state: PlayerState) -> bool:
    return _has_labels(state) and state.error is None


PAGES = (
    Page("sweep", Tab.QUALITY, msg("Choose K"), ChooseKPage, _has_count, 0),
    Page("silhouette", Tab.QUALITY, msg("Silhouette"), SilhouettePage, _has_labels, 1),
    Page("profiles", Tab.QUALITY, msg("Profiles"), ProfilesPage, _has_labels, 2),
    Page("classes", Tab.QUALITY, msg("Classes"), ClassesPage, _has_labels, 3),
    Page("stability", Tab.QUALITY, msg("Stability"), StabilityPage, _has_result, 4),
)

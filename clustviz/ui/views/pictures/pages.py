"""The pages of a photo, and of a table whose rows are pictures."""

from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.ui.pages.page import Page, Tab
from clustviz.ui.views.pictures.galleries import grid_of
from clustviz.ui.views.pictures.photo import PhotoPage
from clustviz.ui.views.pictures.rows import PicturesPage


def _has_photo(state: PlayerState) -> bool:
    return state.run.table.photo is not None


def _has_pictures(state: PlayerState) -> bool:
    return grid_of(state) is not None


PAGES = (
    Page("photo", Tab.STEPS, msg("Photo"), PhotoPage, _has_photo, rank=-10, needs_height=True),
    Page(
        "pictures",
        Tab.STEPS,
        msg("Pictures"),
        PicturesPage,
        _has_pictures,
        rank=5,
        needs_height=True,
    ),
)

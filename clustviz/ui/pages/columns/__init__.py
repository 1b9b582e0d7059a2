"""The pages for looking at the columns before clustering."""

from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.ui.pages.columns.overview import ColumnsPage
from clustviz.ui.pages.columns.scatter_matrix import ScatterMatrixPage, has_pairs
from clustviz.ui.pages.page import Page, Tab


def _has_columns(state: PlayerState) -> bool:
    """A matrix has none to summarise, and the empty half of a triangle is not missing."""
    return state.run.setup.measure.has_coordinates


PAGES = (
    Page("columns", Tab.TABLE, msg("Columns"), ColumnsPage, _has_columns, rank=1),
    Page("scatter-matrix", Tab.TABLE, msg("Scatter plots"), ScatterMatrixPage, has_pairs, rank=2),
)

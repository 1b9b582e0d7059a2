"""The pages for looking at the columns before clustering."""

from clustviz.core.messages import msg
from clustviz.ui.pages.columns.overview import ColumnsPage
from clustviz.ui.pages.columns.scatter_matrix import ScatterMatrixPage, has_pairs
from clustviz.ui.pages.page import Page, Tab

PAGES = (
    Page("columns", Tab.TABLE, msg("Columns"), ColumnsPage, lambda state: True, rank=1),
    Page("scatter-matrix", Tab.TABLE, msg("Scatter plots"), ScatterMatrixPage, has_pairs, rank=2),
)

"""PCA of a given covariance matrix: the variables, coloured by their loadings."""

from clustviz.algorithms.pca.story import PrincipalOfMatrix
from clustviz.core.messages import msg
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.grid import signed_colours
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Cloud

_MOST_DESCRIBED = 3  # components


class VariablesOverlay(Overlay):
    detail = PrincipalOfMatrix

    def restyle(self, context: DrawContext, points: Cloud) -> None:
        detail = context.detail_as(PrincipalOfMatrix)
        if detail.found:
            points.colours = signed_colours(detail.analysis.axes.components[detail.found - 1])
            points.rim = theme().muted

    def legend(self, context: DrawContext) -> list[Entry]:
        if not (k := context.detail_as(PrincipalOfMatrix).found):
            return []
        return [
            Entry(msg("Positive loading on PC{k}", k=k), None, theme().accent, shapes.CIRCLE),
            Entry(msg("Negative loading on PC{k}", k=k), None, theme().red, shapes.CIRCLE),
        ]

    def describe(self, context: DrawContext, point: int) -> list[Text]:
        detail = context.detail_as(PrincipalOfMatrix)
        loadings = detail.analysis.axes.components[: min(detail.found, _MOST_DESCRIBED), point]
        return [
            msg("Loading on PC{k}: {loading:.3f}", k=k + 1, loading=loading)
            for k, loading in enumerate(loadings)
        ]

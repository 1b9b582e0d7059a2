"""Keeps canvases that stand side by side at one size and one scale."""

import numpy as np

from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.plot.plot import Plot

Pane = tuple[Plot, DrawContext | None, int]  # with the pixels that its legend needs


def align(panes: list[Pane]) -> None:
    footer = max(height for *_, height in panes)
    narrowest = min(plot.width() for plot, *_ in panes)
    for plot, *_ in panes:
        plot.set_margins(footer, right=min(plot.width() - narrowest, 1))
    if len(panes) != 2:
        return
    (one, first, _), (other, second, _) = panes
    differ = not np.allclose(one.view.scale, other.view.scale, rtol=1e-3, atol=0)
    if differ and first and second and _have_same_units(first, second):
        first.workspace.look_at(first.workspace.view)  # one had kept its view through an edit


def _have_same_units(first: DrawContext, second: DrawContext) -> bool:
    one, other = first.projection.space.prepared, second.projection.space.prepared
    return (
        not (first.plane or second.plane)
        and first.projection.titles == second.projection.titles
        and one.table is other.table
        and one.scale == other.scale
    )

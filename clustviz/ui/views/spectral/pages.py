"""Spectral clustering beside the canvas: the smallest eigenvalues, and the gap after K of them."""

import numpy as np

from clustviz.algorithms.spectral.story import Replay, Spectral
from clustviz.core.messages import msg, number
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.pages.page import Chart, Page, Tab, with_detail
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch


class EigenvalueChart(Chart):
    @property
    def _replay(self) -> Replay:
        return self.state.detail_as(Spectral).replay

    @property
    def _is_solved(self) -> bool:
        return self.state.detail_as(Spectral).is_solved

    def arrange(self) -> None:
        values = self._replay.eigenvalues
        top = (self._is_solved and values.max()) or 1.0
        self.set_titles(msg("Eigenvalues, smallest first"), msg("Eigenvalue λ"))
        self.x_axis.whole_numbers = True
        self.set_view([0.4, -0.06 * top], [len(values) + 0.6, 1.12 * top], padding=0)

    def draw(self, sketch: Sketch) -> None:
        view = sketch.view
        if not self._is_solved:
            sketch.notice(msg("Step forward to find the eigenvalues."))
            return
        values, k = self._replay.eigenvalues, self._replay.n_clusters
        places = np.column_stack([np.arange(len(values)) + 1, values])
        sketch.lines(places * (1, 0), places, theme().faint, 1.5)
        if k < len(values):
            low, high = [view.low[0], values[k - 1]], [view.high[0], values[k]]
            sketch.rectangle(low, high, faded(theme().accent, 0.12))
            gap = msg("Gap after K = {k}: {gap}", k=k, gap=number(values[k] - values[k - 1], 3))
            spot = [view.low[0], values[k]]
            sketch.text(spot, gap, theme().accent, anchor=(0, 1), offset=(12, -12), boxed=True)
        sketch.marks(places[k:], theme().muted, size=10, rim=theme().surface)
        sketch.marks(places[:k], theme().accent, size=12, rim=theme().surface)

    def hover(self, pointer: Pointer | None) -> Text | None:
        if pointer is None or not self._is_solved:
            return None
        k = self._nearest(pointer)
        value = self._replay.eigenvalues[k - 1]
        return msg("Eigenvalue {k} is {value}. Click to set K = {k}.", k=k, value=value)

    def click(self, pointer: Pointer) -> None:
        if self._is_solved:
            self.workspace.change(n_clusters=self._nearest(pointer))

    def _nearest(self, pointer: Pointer) -> int:
        return pointer.whole_x(1, len(self._replay.eigenvalues))


PAGES = (Page("eigengap", Tab.STEPS, msg("Eigenvalues"), EigenvalueChart, with_detail(Spectral)),)

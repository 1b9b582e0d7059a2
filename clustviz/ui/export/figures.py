"""The canvas or a chart at chosen frames of a run, as SVG for a document's figures."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from PySide6.QtCore import QSize

from clustviz.core.messages import Message, msg
from clustviz.handouts.draft import Chart, Drawn, Picture
from clustviz.playback.state import PlayerState
from clustviz.scene.snapshot import Snapshot
from clustviz.ui.export.illustrator import Drawing, at_once
from clustviz.ui.export.offscreen import OffscreenRenderer
from clustviz.ui.kit.theme import LIGHT
from clustviz.ui.pages.page import Page, Tab
from clustviz.ui.panels.chart_tabs import all_pages
from clustviz.ui.plot.sketch import MOST_PDF_MARKS

_WIDTH_OF_TEXT = 870  # in a figure's pixels, which makes its type a little smaller than the text's
_ASPECT = 0.64  # low enough for a step's working and its figure to share a page
_NOT_CHARTS = "working", "code", "table", "blackboard", "pair", "measures", "gower-weights"


def charts_of(state: PlayerState) -> list[Chart]:
    """The pages that make a figure at the end of a finished run, with the algorithm's own first."""
    timeline = state.run.timeline
    last = replace(state, frame=timeline[-1], index=len(timeline) - 1)
    pages = [page for page in all_pages() if page.name not in _NOT_CHARTS and page.applies(last)]
    pages.sort(key=lambda page: list(Tab).index(page.tab))
    return [Chart(page.name, _title(page), page.tab is Tab.STEPS) for page in pages]


def _title(page: Page) -> Message:
    """Under the Distances tab, a title such as "Matrix" leaves its subject unsaid."""
    if page.tab is Tab.DISTANCES:
        return msg("{tab}: {page}", tab=page.tab.value, page=page.title)
    return page.title


def draw_pictures(pictures: Sequence[Picture]) -> Drawing[Drawn]:
    drawn: dict[Picture, bytes] = {}
    for (subject, page), group in groupby(pictures, lambda each: (each.subject, each.page)):
        alike = list(group)  # they share a renderer
        snapshot = Snapshot(subject.scene, (alike[0].frame,))
        width = round(alike[0].width * _WIDTH_OF_TEXT)
        size = QSize(width, round(width * _ASPECT))
        with OffscreenRenderer(
            snapshot,
            size,
            chart=False,
            alone=page,
            style=LIGHT,
            finished=subject.run,
            life_size=True,
        ) as renderer:
            for picture in alike:
                yield (share := len(drawn) / len(pictures))
                renderer.show_frame(picture.frame)
                yield from renderer.wait(share)
                drawn[picture] = at_once(renderer.svg(MOST_PDF_MARKS))()
        yield len(drawn) / len(pictures)
    return drawn

"""A page of text and tables about the picked pair of points."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTextBrowser, QWidget

from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.space import Space
from clustviz.ui.kit.text import Text, rich, shortened
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, column, label, named, row
from clustviz.ui.state.workspace import Workspace

Pair = tuple[int, int]

_LONGEST_NAME = 14


def few_selected(workspace: Workspace, state: PlayerState) -> list[int]:
    """The selected points, unless there are more than a pair."""
    selection = workspace.selection
    return selection.points(state).tolist() if len(selection.rows) <= 2 else []


def picked_pair(workspace: Workspace, state: PlayerState) -> Pair | None:
    """The two selected points, or the one selected and another under the pointer."""
    points = few_selected(workspace, state)
    if len(points) == len(workspace.highlight.rows) == 1:
        points += workspace.highlight.points(state).tolist()
    return (points[0], points[1]) if len(set(points)) == 2 else None


def short(name: str) -> str:
    return shortened(name, _LONGEST_NAME)


def note(text: Text) -> str:
    return f'<p class="note">{rich(text)}</p>'


def table(rows: Iterable[str]) -> str:
    """Not the full width, which can round up and bring a scroll bar."""
    return f'<table width="99%" cellspacing="0" cellpadding="2">{"".join(rows)}</table>'


def table_row(cells: Iterable[str], style: str = "") -> str:
    """`cells` are HTML. The first is a name and the others are numbers."""
    name, *numbers = cells
    rest = "".join(f'<td class="{style}" align="right">{cell}</td>' for cell in numbers)
    return f'<tr><td class="{style}">{name}</td>{rest}</tr>'


class Worksheet(QWidget):
    """Subclasses `write` and `present` it. Until a pair is picked, it takes the first two."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._shown: object = None
        self.heading = label(style="heading")
        self.pick = button(msg("Pick two points"), lambda: workspace.set_tool("measure"))
        self.text = named(QTextBrowser(openLinks=False), "plain")
        self.text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.text.document().setDefaultStyleSheet(_styles())
        top = row(self.heading, self.pick, margin=4)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.text, spacing=0))
        for signal in (
            workspace.selection.changed,
            workspace.highlight.changed,
            workspace.toolChanged,
        ):
            signal.connect(self._follow)

    def write(self, state: PlayerState, space: Space, pair: Pair) -> None:
        raise NotImplementedError

    def refresh(self, state: PlayerState) -> None:
        if state.projection is None or len(space := state.projection.space) < 2:
            return
        self.pick.setVisible(self.workspace.tool != "measure")
        first = [*few_selected(self.workspace, state), 0][0]
        pair = picked_pair(self.workspace, state) or (first, int(first == 0))
        if self._shown != (space, pair):
            self._shown = space, pair
            self.write(state, space, pair)

    def present(self, space: Space, pair: Pair, html: str) -> None:
        p, q = (short(space.prepared.point_name(point)) for point in pair)
        heading = msg("{metric}: from {p} (P) to {q} (Q)", metric=space.measure.label, p=p, q=q)
        self.heading.setText(str(heading))
        bar = self.text.verticalScrollBar()
        position = bar.value()
        self.text.setHtml(html)
        bar.setValue(position)

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh(self.workspace.state)


def _styles() -> str:
    look = theme()
    return f"""
        p {{ margin-top: 6px; margin-bottom: 6px; }}
        td, .note {{ font-size: {look.pixels(12)}px; }}
        td {{ white-space: nowrap; padding-left: 4px; }}
        table {{ margin-top: 4px; }}
        a {{ color: {look.accent}; text-decoration: none; }}
        .note, .head {{ color: {look.muted}; }}
        .head {{ white-space: normal; vertical-align: bottom; background-color: {look.window}; }}
        .strong {{ background-color: {look.tint}; font-weight: 600; }}
        .formula {{ color: {look.accent}; font-size: {look.pixels(15)}px; }}
        .result {{ font-size: {look.pixels(15)}px; }}
        .items {{ white-space: normal; background-color: {look.window}; }}
    """

"""A page of text and tables about the picked pair of points."""

from PySide6.QtWidgets import QWidget

from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.space import Space
from clustviz.ui.kit.text import shortened
from clustviz.ui.kit.widgets import button, column, label, row
from clustviz.ui.state.workspace import Workspace

Pair = tuple[int, int]

_LONGEST_NAME = 18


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


class Worksheet(QWidget):
    """Subclasses `write` it. Until a pair is picked, it takes the first two."""

    def __init__(self, workspace: Workspace, body: QWidget) -> None:
        super().__init__()
        self.workspace = workspace
        self._shown: object = None
        self.heading = label(style="heading")
        self.pick = button(msg("Pick two points"), lambda: workspace.set_tool("measure"))
        top = row(self.heading, self.pick, margin=4)
        top.setStretch(0, 1)
        self.setLayout(column(top, body, spacing=0))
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
        first = next(iter(few_selected(self.workspace, state)), 0)
        pair = picked_pair(self.workspace, state) or (first, int(first == 0))
        if self._shown != (space, pair):
            self._shown = space, pair
            self.write(state, space, pair)

    def name_pair(self, space: Space, pair: Pair) -> None:
        p, q = (short(space.prepared.point_name(point)) for point in pair)
        heading = msg("{metric}: from {p} (P) to {q} (Q)", metric=space.measure.label, p=p, q=q)
        self.heading.setText(str(heading))

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh(self.workspace.state)

"""The state that the widgets share. They propose scenes here, and never update each other."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, cast

from PySide6.QtCore import QObject, Signal

from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.data.table import Table
from clustviz.playback.player import Player, Request
from clustviz.playback.state import PlayerState
from clustviz.scene.box import Angles
from clustviz.scene.document import Document, is_drawing
from clustviz.scene.history import History
from clustviz.scene.scene import Scene
from clustviz.scene.snapshot import Corners, Layout, Snapshot
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.palette import Palette
from clustviz.ui.state.comparison import Comparison
from clustviz.ui.state.new_rows import NewRows
from clustviz.ui.state.selection import RowSelection
from clustviz.ui.state.shown_names import ShownNames
from clustviz.ui.state.switch import Switch

T = TypeVar("T")

START, END = 0, -1

_EDITING_TOOLS = "place", "spray", "erase"


class Workspace(QObject):
    """It outlives the widgets, so connect only their methods to it, never a lambda."""

    sceneChanged = Signal()
    opened = Signal()  # other data has taken the place of the old
    viewChanged = Signal()
    turned = Signal()  # the 3D view is seen from other angles
    told = Signal(object)  # a Message that something is done
    frameChanged = Signal(object)  # the active pane's PlayerState
    playerChanged = Signal()
    progressed = Signal(float)
    toolChanged = Signal()
    refused = Signal(object)  # an InputError to show until the next change
    pageWanted = Signal()
    layoutChanged = Signal()
    algorithmFileWanted = Signal()  # ask the user for the file of their own algorithm
    exportWanted = Signal(object, str, str, object)  # the arguments of `export`

    def __init__(self, parent: QObject, scene: Scene) -> None:
        super().__init__(parent)
        self.history = History(scene)
        self.players: list[Player] = []
        self.selection = RowSelection(self)
        self.highlight = RowSelection(self)  # under the pointer
        self.comparison = Comparison(self)
        self.new_rows = NewRows(self)
        self._shown_names = ShownNames()
        self.view: Corners | None = None  # None fits the points
        self.angles = Angles()
        self.tool = "place"
        self.may_leave: Callable[[Table], bool] = lambda next_table: True  # the window asks
        self.wanted_pages: list[str] = []  # the latest first
        self.layout = Layout.USUAL
        self._layout_before_filling = Layout.USUAL
        self._tool_states: dict[object, object] = {}
        self._match_players()
        self.suggest_tool(self.tool)

    @property
    def scene(self) -> Scene:
        return self.history.scene

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def points_locked(self) -> bool:
        """Whether dragging must leave the values of the table as they are."""
        return not (is_drawing(self.scene.table) or self.document.points_unlocked)

    @property
    def player(self) -> Player:
        return self.players[self.scene.active]

    @property
    def state(self) -> PlayerState:
        return self.player.state

    def is_outdated(self, state: PlayerState, pane: int) -> bool:
        """Whether other data, other coordinates or another method will soon replace this state."""
        run, table, setup = state.run, self.scene.table, self.scene.panes[pane]
        return (
            table.identity is not run.table.identity
            or [c.name for c in table.features] != [c.name for c in run.table.features]
            or setup.by_columns != run.setup.by_columns
            or setup.algorithm is not run.setup.algorithm
        )

    def palette(self, state: PlayerState) -> Palette:
        verdict = self.comparison.verdict
        alike = verdict.alike if verdict and verdict.second is state.run else None
        return Palette(alike, self._shown_names.of(self.scene, state))

    def marked_points(self, state: PlayerState) -> Iterator[tuple[Ints, str]]:
        """The selected points, then those under the pointer, each with the colour of its marks."""
        yield self.selection.points(state), theme().accent
        yield self.highlight.points(state), theme().ink

    def picked(self, state: PlayerState) -> int | None:
        """The point to explain: the only one under the pointer, or else the only one selected."""
        for selection in (self.highlight, self.selection):
            if len(selection.rows) == 1 and len(points := selection.points(state)):
                return int(points[0])
        return None

    def is_on(self, switch: Switch) -> bool:
        return self.scene.switches.get(switch.name, switch.default)

    def set_switch(self, switch: Switch, on: bool) -> None:
        self.propose(self.scene.switched(switch.name, on))

    def propose(self, scene: Scene, *, gesture: Hashable = None, at: int | None = None) -> None:
        """Make this the scene. The run shows at frame `at`, or else at the stage it has reached."""
        before = self.scene
        if scene.table.identity is not before.table.identity:  # such as a shape generated again
            if self.may_leave(scene.table):
                self.history.push(scene, gesture, Document(scene))
        elif scene != before:
            self.history.push(scene, gesture)
        self._follow(before, at)

    def change(self, *, gesture: Hashable = None, at: int | None = None, **settings: Any) -> None:
        """Propose other settings for the active pane. Bad ones are refused, and change nothing."""
        try:
            scene = self.scene.changed(**settings)
        except InputError as error:
            self.refused.emit(error)
        else:
            if scene.setup.algorithm is not self.scene.setup.algorithm and at is None:
                at = END if self.player.is_at_end else START
            self.propose(scene, gesture=gesture, at=at)

    def edit_points(self, table: Table, gesture: Hashable = None) -> None:
        """Once a run is under way its start is kept, so that only the edit makes a difference."""
        scene, state = self.scene, self.state
        if state.index and state.run.outcome and state.run.setup == scene.setup:
            scene = scene.changed(**state.run.outcome.same_start)
        self.propose(scene.with_table(table), gesture=gesture)

    def open_table(self, table: Table) -> bool:
        """A shape or a drawing is for stepping through. Any other table shows its result."""
        layout = Layout.USUAL if self.layout.is_filled else self.layout  # to show its columns
        steps = () if is_drawing(table) else (END, END)
        scene, page = self.scene.with_new_table(table), "photo" if table.photo else None
        return self.restore(Snapshot(scene, steps, page=page, layout=layout))

    def restore(self, snapshot: Snapshot, document: Document | None = None) -> bool:
        """Open it as a new document, unless the user chooses to stay with unsaved work."""
        before = self.scene
        if not self.may_leave(snapshot.scene.table):
            return False
        self.selection.clear()
        self.pause()
        self.history.push(snapshot.scene, document=document or Document(snapshot.scene))
        if self.document.kept is None:  # a crash copy, which an undo to earlier work would delete
            self.history.forget_earlier()
        self.view, self.angles = snapshot.view, snapshot.angles
        self._follow(before)
        steps = (*snapshot.steps, START, START)
        for pane, player in enumerate(self.players):
            player.load(self._request(pane), steps[pane])
        self.set_layout(snapshot.layout)  # first, or a new page would be styled twice
        if snapshot.page:
            self.show_page(snapshot.page)
        self.opened.emit()
        return True

    def snapshot(self) -> Snapshot:
        steps = tuple(player.state.index for player in self.players)
        outcomes = (None if player.busy else player.state.run.outcome for player in self.players)
        automatic = tuple(outcome.automatic if outcome else {} for outcome in outcomes)
        page = next(iter(self.wanted_pages), None)
        return Snapshot(
            self.scene, steps, self.view, page, automatic, self.layout, angles=self.angles
        )

    def look_at(self, view: Corners | None) -> None:
        self.view = view
        self.viewChanged.emit()

    def turn_to(self, angles: Angles) -> None:
        self.angles = angles
        self.turned.emit()

    def fit(self) -> None:
        self.look_at(None)

    def toggle_comparison(self) -> None:
        """Add a copy of the pane and work on that; or go back to the active pane alone."""
        scene, fine = self.scene, self.player.fine
        panes = scene.panes * 2 if len(scene.panes) == 1 else (scene.setup,)
        self.propose(replace(scene, panes=panes, active=len(panes) - 1), at=self.state.index)
        self.player.set_fine(fine)

    def undo(self) -> None:
        before = self.scene
        self.history.undo()
        self._follow(before)

    def redo(self) -> None:
        before, undone = self.scene, self.history.undone
        if undone and (undone.document is self.document or self.may_leave(undone.scene.table)):
            self.history.redo()
            self._follow(before)

    def activate(self, pane: int) -> None:
        before = self.scene
        if pane != before.active:
            self.history.amend(replace(before, active=pane))
            self._follow(before)

    def set_tool(self, name: str) -> None:
        self.tool = name
        self.toolChanged.emit()

    def suggest_tool(self, name: str) -> None:
        """In a loaded table, only the user may choose a tool whose click changes the data."""
        self.set_tool("select" if name in _EDITING_TOOLS and self.points_locked else name)

    def toggle_points_lock(self) -> None:
        self.document.points_unlocked = not self.document.points_unlocked
        self.suggest_tool(self.tool)

    def tool_state(self, kind: Callable[["Workspace"], T]) -> T:
        """What a tool keeps across panes and themes. It is made on first use."""
        if kind not in self._tool_states:
            self._tool_states[kind] = kind(self)
        return cast(T, self._tool_states[kind])

    def export(self, title: Text, name: str, filters: str, write: Callable[[Path], object]) -> None:
        """Ask the user where to export, suggesting `name`, and `write` there in the background."""
        self.exportWanted.emit(title, name, filters, write)

    def show_page(self, name: str) -> None:
        self.wanted_pages = list(dict.fromkeys([name, *self.wanted_pages]))
        self.pageWanted.emit()

    def set_layout(self, layout: Layout) -> None:
        self.layout = layout
        if not layout.is_filled:
            self._layout_before_filling = layout
        self.layoutChanged.emit()

    def toggle_layout(self, layout: Layout) -> None:
        """Switch to it, or back from it."""
        earlier = self._layout_before_filling if layout.is_filled else Layout.USUAL
        self.set_layout(earlier if layout is self.layout else layout)

    def pause(self) -> None:
        for player in self.players:
            player.set_playing(False)

    def step(self, count: int, fine: bool = False) -> None:
        """Move every pane by so many steps."""
        self.pause()
        for player in self.players:
            player.step(count, fine=fine)

    def start(self) -> None:
        """Begin computing. The window appears sooner if this waits until it is painted."""
        self._follow(self.scene)

    def _request(self, pane: int) -> Request:
        return Request(self.scene.table, self.scene.panes[pane], self.scene.axes)

    def _match_players(self) -> None:
        while len(self.players) < len(self.scene.panes):
            player = Player(self, self._request(len(self.players)))
            if self.players:
                player.speed = self.players[0].speed
            player.frameChanged.connect(self._relay)
            player.stateChanged.connect(self.playerChanged)
            player.progressed.connect(self.progressed)
            self.players.append(player)
        while len(self.players) > len(self.scene.panes):
            player = self.players.pop()
            player.close()
            player.deleteLater()

    def _follow_runs(self) -> None:
        self.comparison.follow([player.state.run for player in self.players])
        self.new_rows.follow(self.state.run, self.scene.new_rows)

    def _relay(self, state: PlayerState) -> None:
        self._follow_runs()
        if state is self.state:
            self.frameChanged.emit(state)

    def _follow(self, before: Scene, at: int | None = None) -> None:
        scene = self.scene
        self._match_players()  # before any signal, whose listeners ask for the active one
        if len(scene.table) != len(before.table):  # rows have other numbers now
            self.selection.clear()
        self.highlight.clear()
        for pane, player in enumerate(self.players):
            affected = pane == scene.active or scene.table is not before.table
            player.load(self._request(pane), at if affected else None)
        self.sceneChanged.emit()
        if scene.table.identity is not before.table.identity:
            self.suggest_tool(self.tool)
        self._follow_runs()
        if scene.active != before.active or scene.names != before.names:
            self.frameChanged.emit(self.state)

"""The lesson that is open, and the stop that it has reached."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.lessons.lesson import Lesson, Stop, Vocabulary, at_stop, formula_blocks
from clustviz.playback.worker import Worker
from clustviz.scene.snapshot import Snapshot
from clustviz.ui.canvas.layers.colouring import CLASSES
from clustviz.ui.canvas.layers.grid import GRID
from clustviz.ui.canvas.layers.names import NAMES
from clustviz.ui.canvas.registry import TOOLS, all_overlays
from clustviz.ui.files.choosing import ask_open_path
from clustviz.ui.pages.distances.matrix import BY_CLUSTER
from clustviz.ui.pages.page import Tab
from clustviz.ui.panels.chart_tabs import all_pages
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.views.heat_map.chart import IN_CLUSTER_ORDER
from clustviz.ui.views.hierarchy.sideways import SIDEWAYS


def vocabulary() -> Vocabulary:
    switches = {switch for overlay in all_overlays().values() for switch in overlay.switches}
    page_switches = BY_CLUSTER, IN_CLUSTER_ORDER, SIDEWAYS
    return Vocabulary(
        [page.name for page in all_pages()],
        [tool.name for tool in TOOLS],
        sorted({switch.name for switch in (*switches, CLASSES, GRID, NAMES, *page_switches)}),
    )


class Course(QObject):
    """It lasts as long as the window, through changes of theme and language."""

    changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.lesson: Lesson | None = None
        self.index = 0
        self._window, self._workspace, self._loader = window, workspace, Worker(self)
        self._destination: Lesson | None = None
        self._destination_index = 0  # ahead of `index` while a stop loads, so no click is lost
        self.neighbours: dict[int, Path | None] = {-1: None, 1: None}  # lessons, by direction

    @property
    def stop(self) -> Stop | None:
        return self.lesson.stops[self.index] if self.lesson else None

    @property
    def is_moving(self) -> bool:
        return self._loader.busy

    def ask_to_open(self) -> None:
        title, filters = msg("Open a lesson"), f"{msg('Lessons')} (*.toml)"
        if path := ask_open_path(self._window, title, filters, "lesson folder"):
            self.open(path)

    def open(self, path: Path, index: int = 0) -> None:
        """A lesson that cannot be read leaves everything as it was. Stop -1 is the last."""
        from clustviz.lessons.reader import read_lesson

        self._loader.start(
            partial(read_lesson, path, vocabulary()),
            lambda lesson: self._go_to(lesson, len(lesson.stops) - 1 if index < 0 else index),
            self._refuse,
        )

    def reload(self) -> None:
        """Read the file again and stay at this stop, as its author does after each edit."""
        if self.lesson:
            self.open(self.lesson.path, self.index)

    def move(self, count: int) -> None:
        if self.lesson:
            self._go_to(self._destination or self.lesson, self._destination_index + count)

    def move_on(self, direction: int) -> None:
        """Like `move`, but past either end it opens the next lesson in the folder."""
        if self.lesson and 0 <= self.index + direction < len(self.lesson.stops):
            self.move(direction)
        elif self.lesson and not self.is_moving and (path := self.neighbours[direction]):
            self.open(path, min(direction, 0))

    def preview(self, stop: Stop) -> None:
        """Show the scene of a stop that is in no lesson yet."""
        self.close()
        self._loader.start(stop.snapshot, partial(self._show, stop), self._refuse)

    def close(self) -> None:
        """The scene stays, so that the user can go on with it."""
        self._loader.cancel()
        self.lesson = self._destination = None
        self.changed.emit()

    def _go_to(self, lesson: Lesson, index: int) -> None:
        self._destination = lesson
        index = self._destination_index = max(0, min(index, len(lesson.stops) - 1))
        runs = [player.state.run for player in self._workspace.players]

        def prepare() -> Snapshot:
            formula_blocks(lesson.stops[index].formula)  # so that a mistake in it is reported
            return lesson.stops[index].snapshot(runs)

        self._loader.start(
            prepare,
            partial(self._arrive, lesson, index),
            lambda error: self._refuse(at_stop(lesson.path, index + 1, error)),
        )

    def _arrive(self, lesson: Lesson, index: int, snapshot: Snapshot) -> None:
        from clustviz.lessons.reader import next_to

        if not self._show(lesson.stops[index], snapshot):
            self._stay()
            return
        if lesson is not self.lesson:
            self.neighbours = {way: next_to(lesson.path, way) for way in self.neighbours}
        self.lesson, self.index = lesson, index
        self.changed.emit()

    def _show(self, stop: Stop, snapshot: Snapshot) -> bool:
        workspace = self._workspace
        if not workspace.restore(snapshot):
            return False
        workspace.wanted_pages.clear()  # so that the page does not depend on the way here
        first_page = next(page.name for page in all_pages() if page.tab is Tab.STEPS)
        workspace.show_page(snapshot.page or first_page)
        for player, setup in zip(workspace.players, snapshot.scene.panes, strict=True):
            player.set_fine(stop.is_fine(setup))
        workspace.suggest_tool(stop.tool)
        workspace.selection.set_rows(stop.selected)
        return True

    def _refuse(self, error: InputError) -> None:
        self._stay()
        self._workspace.refused.emit(error)

    def _stay(self) -> None:
        self._destination, self._destination_index = self.lesson, self.index

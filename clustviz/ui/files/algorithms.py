"""Opening a user's algorithm file, starting a new one, and running it again when it is saved."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from clustviz.algorithms.custom.loading import FILE_SUFFIX, CustomAlgorithm, from_file
from clustviz.core.errors import InputError
from clustviz.core.files import replacing
from clustviz.core.messages import RESOURCES, language, msg
from clustviz.scene.setup import Setup
from clustviz.ui.files.choosing import ask_open_path, ask_save_path
from clustviz.ui.state.workspace import END, START, Workspace

_POLL_MS = 150  # polling also works on network drives, and with editors that replace the file

Stamp = tuple[int, int, int]  # it changes whenever a file is saved


class AlgorithmFiles(QObject):
    """Only a file that the user has chosen in this window is ever loaded or watched."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._loaded: dict[Path, Stamp | None] = {}
        self._last_seen: dict[Path, Stamp | None] = {}
        self._broken: Path | None = None  # chosen, but it could not be loaded yet
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._look_for_changes)
        workspace.algorithmFileWanted.connect(self.ask_to_open)
        workspace.sceneChanged.connect(self._follow_scene)
        for path in self._paths():
            self._loaded[path] = _stamp(path)
        self._follow_scene()

    def ask_to_open(self) -> None:
        if path := ask_open_path(self._window, msg("Open an algorithm"), _filters()):
            self.open(path)

    def ask_for_new(self) -> None:
        if path := ask_save_path(self._window, msg("New algorithm"), "my_kmeans.py", _filters()):
            self.create(path)

    def create(self, path: Path) -> None:
        template = RESOURCES / "templates" / f"my_kmeans.{language()}.txt"
        try:
            with replacing(path) as stream:
                stream.write(template.read_bytes())
        except InputError as error:
            self._workspace.refused.emit(error)
        else:
            self.open(path)

    def open(self, path: Path) -> None:
        """It goes into the panes that are waiting for a file of this name, or the active one."""
        workspace, path = self._workspace, path.absolute()
        algorithm = self._load(path)
        if algorithm is None:
            self._broken = path
            self._timer.start()
            return
        scene = workspace.scene
        same_name = [n for n, pane in enumerate(scene.panes) if pane.algorithm_name == path.name]
        waiting = [n for n in same_name if _path_of(scene.panes[n]) is None]
        if waiting:
            self._use(algorithm, waiting)
        else:
            beside_a_result = len(scene.panes) > 1 and workspace.state.is_last
            self._use(algorithm, [scene.active], END if beside_a_result else START)
        workspace.show_page("code")

    def close(self) -> None:
        self._timer.stop()

    def _paths(self) -> set[Path]:
        return set(filter(None, [self._broken, *map(_path_of, self._workspace.scene.panes)]))

    def _follow_scene(self) -> None:
        self._broken = None
        if self._paths():
            self._timer.start()
        else:
            self._timer.stop()

    def _look_for_changes(self) -> None:
        """A file is read once it has stopped changing, since a save can take several writes."""
        for path in self._paths():
            stamp = _stamp(path)
            settled, self._last_seen[path] = stamp == self._last_seen.get(path), stamp
            if stamp and settled and stamp != self._loaded.get(path):
                self._reload(path)

    def _reload(self, path: Path) -> None:
        panes = [n for n, pane in enumerate(self._workspace.scene.panes) if _path_of(pane) == path]
        if not panes:
            self.open(path)
        elif algorithm := self._load(path):
            self._use(algorithm, panes)

    def _load(self, path: Path) -> CustomAlgorithm | None:
        """After a mistake, the steps of the version before stay on screen."""
        self._loaded[path] = _stamp(path)
        try:
            return from_file(path)
        except InputError as error:
            self._workspace.refused.emit(error)
            return None

    def _use(self, algorithm: CustomAlgorithm, panes: list[int], at: int | None = None) -> None:
        scene = self._workspace.scene
        setups = tuple(
            _switched(setup, algorithm) if pane in panes else setup
            for pane, setup in enumerate(scene.panes)
        )
        self._workspace.propose(replace(scene, panes=setups), at=at)


def _switched(setup: Setup, algorithm: CustomAlgorithm) -> Setup:
    """The form keeps its values, except where the user has just edited the default."""
    before = setup.algorithm.parameters if _path_of(setup) == algorithm.path else ()
    defaults = {parameter.name: parameter.default for parameter in before}
    edited = [p.name for p in algorithm.parameters if defaults.get(p.name, p.default) != p.default]
    return setup.changed(algorithm, None, **dict.fromkeys(edited))


def _path_of(setup: Setup) -> Path | None:
    return setup.custom.path if setup.custom else None


def _stamp(path: Path) -> Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None  # some editors remove the file for a moment
    return status.st_mtime_ns, status.st_size, status.st_ino


def _filters() -> str:
    return f"{msg('Python files')} (*{FILE_SUFFIX})"

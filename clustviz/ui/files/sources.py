"""Getting tables into the window, and results out of it."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data import generators, reading, samples
from clustviz.data.reading.options import Source
from clustviz.data.table import Table
from clustviz.export.rows import export_rows
from clustviz.playback.worker import Worker
from clustviz.scene.run import Run
from clustviz.ui.kit.preferences import preferences
from clustviz.ui.kit.text import Text
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.editor import ColumnEditor
from clustviz.ui.tables.exporting import ExportOptions
from clustviz.ui.tables.preview import Preview

SCENE_SUFFIX = ".clustviz"
_MOST_RECENT = 8


def ask_save_path(parent: QWidget, title: Text, name: str, filters: str) -> Path | None:
    """`filters` is like "CSV (*.csv);;Excel (*.xlsx)"; the chosen one supplies a missing suffix."""
    suggested = str(_folder() / re.sub(r'[\\/:*?"<>|]', "_", name))
    chosen, kind = QFileDialog.getSaveFileName(parent, str(title), suggested, filters)
    if not chosen:
        return None
    path = Path(chosen)
    _remember_folder(path)
    suffixes = re.findall(r"\*(\.\w+)", f"{kind} {filters}")
    if suffixes and path.suffix.lower() not in suffixes:
        path = path.with_name(path.name + suffixes[0])
        if path.exists():  # the dialog has not asked about this name
            return ask_save_path(parent, title, path.name, filters)
    return path


def name_for(run: Run, suffix: str) -> str:
    return f"{Path(str(run.table.name)).stem}-{run.setup.algorithm.name}{suffix}"


def _folder() -> Path:
    return Path(str(preferences().value("folder", "")))


def _remember_folder(path: Path) -> None:
    preferences().setValue("folder", str(path.absolute().parent))


class Files(QObject):
    """It lasts as long as the window, through changes of theme and language."""

    sceneOpened = Signal(object)  # the Path of a scene file
    lessonOpened = Signal(object)
    unreadChanged = Signal()

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.reader, self.writer = Worker(self), Worker(self)
        self.unread: Source | None = None  # the last file to fail, until the scene changes
        workspace.sceneChanged.connect(self._set_unread)

    def new_drawing(self) -> None:
        self.reader.cancel()
        self._workspace.open_table(generators.blank())
        self._workspace.set_tool("spray")

    def generate(self, shape: str) -> None:
        self.reader.cancel()
        self._workspace.open_table(generators.generate(shape))

    def open_sample(self, name: str) -> None:
        workspace = self._workspace
        self.reader.start(
            partial(samples.sample, name), workspace.open_table, workspace.refused.emit
        )

    def open(self, path: str | Path, **options: Any) -> None:
        others = {SCENE_SUFFIX: self.sceneOpened, ".toml": self.lessonOpened}
        if signal := others.get(Path(path).suffix.lower()):
            signal.emit(Path(path))
        else:
            self._read(Source(Path(path).absolute(), options))

    @property
    def recent(self) -> list[Path]:
        return list(map(Path, filter(None, str(preferences().value("recent", "")).split("\n"))))

    def remember(self, path: str | Path) -> None:
        """Put a file at the top of the recent ones."""
        latest = Path(path).absolute()
        paths = list(dict.fromkeys([latest, *self.recent]))[:_MOST_RECENT]
        preferences().setValue("recent", "\n".join(map(str, paths)))
        _remember_folder(latest)

    def forget_recent(self) -> None:
        preferences().remove("recent")

    def ask_to_open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (*reading.SUFFIXES, SCENE_SUFFIX))
        filters = f"{msg('Tables')} ({patterns});;{msg('All files')} (*)"
        path, _ = QFileDialog.getOpenFileName(
            self._window, str(msg("Open")), str(_folder()), filters
        )
        if path:
            self.open(path)

    def paste(self) -> None:
        """Cells from a spreadsheet, or a file from a file manager."""
        copied = QGuiApplication.clipboard().mimeData()
        paths = [url.toLocalFile() for url in copied.urls() if url.isLocalFile()] if copied else []
        if paths:
            self.open(paths[0])
        elif copied and copied.text().strip():
            self._read(Source(copied.text()))
        else:
            self._workspace.refused.emit(InputError(msg("There are no cells on the clipboard.")))

    def preview(self) -> None:
        table = self._workspace.scene.table
        if isinstance(table.source, Source):
            Preview(self._window, table.source, table, self._use).open()

    def retry(self) -> None:
        """Offer the options for the file that could not be read."""
        if self.unread:
            Preview(self._window, self.unread, None, self._use).open()

    def edit_columns(self, first: int = 0) -> None:
        ColumnEditor(self._window, self._workspace, first).open()

    def ask_to_export(self) -> None:
        run = self._workspace.state.run
        if run.outcome is None or self._workspace.player.busy:
            self._workspace.refused.emit(InputError(msg("There is no result to export yet.")))
        elif run.setup.algorithm.finds_clusters:
            ExportOptions(self._window, run, partial(self._export_rows, run)).open()
        else:
            self._export_rows(run, False, 0)

    def export(self, title: Text, name: str, filters: str, write: Callable[[Path], object]) -> None:
        """Ask where, and `write` there in the background. Closing the window waits for it."""
        refuse = self._workspace.refused.emit
        if self.writer.busy:  # starting another would cancel it
            refuse(InputError(msg("Wait for the last export to finish, or cancel it.")))
        elif path := ask_save_path(self._window, title, name, filters):
            self.writer.start(partial(write, path), lambda _: self._announce(path), refuse)

    def _export_rows(self, run: Run, silhouette: bool, components: int) -> None:
        write = partial(export_rows, run=run, silhouette=silhouette, components=components)
        filters = "CSV (*.csv);;Excel (*.xlsx);;TSV (*.tsv)"
        self.export(msg("Export rows"), name_for(run, ".csv"), filters, write)

    def _announce(self, path: Path) -> None:
        self._workspace.told.emit(msg("Exported {name}.", name=path.name))

    def _read(self, source: Source) -> None:
        def fail(error: InputError) -> None:
            if "path" in error.message.values:  # it could not be opened, so no option would help
                self._workspace.refused.emit(error)
            else:
                named = msg("{name}: {reason}", name=source.name, reason=error.message)
                self._workspace.refused.emit(InputError(named))
                self._set_unread(source)

        self._set_unread()
        self.reader.start(partial(reading.read_source, source), self._use, fail)

    def _use(self, table: Table) -> None:
        self.reader.cancel()
        self._workspace.open_table(table)
        self._workspace.set_tool("select")  # a stray click must not add a row to real data
        if isinstance(table.source, Source) and isinstance(table.source.origin, Path):
            self.remember(table.source.origin)

    def _set_unread(self, source: Source | None = None) -> None:
        self.unread = source
        self.unreadChanged.emit()

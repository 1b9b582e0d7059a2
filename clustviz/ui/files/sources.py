"""Getting tables into the window: shapes, samples, files and the clipboard."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data import generators, reading, samples
from clustviz.data.entries import with_pasted
from clustviz.data.reading.options import Source
from clustviz.data.table import Table
from clustviz.data.table_edits import blank_points
from clustviz.data.typed_cells import named_points
from clustviz.playback.worker import Worker
from clustviz.scene.document import origin_of
from clustviz.scene.snapshot import SCENE_SUFFIX
from clustviz.ui.files.choosing import ask_open_path
from clustviz.ui.files.recent import remember_file
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.column_editor import ColumnEditor
from clustviz.ui.tables.preview import Preview


def table_filters(*more_suffixes: str) -> str:
    patterns = " ".join(f"*{suffix}" for suffix in (*reading.SUFFIXES, *more_suffixes))
    return f"{msg('Tables and photos')} ({patterns});;{msg('All files')} (*)"


def clipboard_origin(workspace: Workspace) -> Path | str | None:
    """Cells from a spreadsheet, or a file from a file manager. If there is neither, it says so."""
    copied = QGuiApplication.clipboard().mimeData()
    paths = [url.toLocalFile() for url in copied.urls() if url.isLocalFile()] if copied else []
    if paths:
        return Path(paths[0])
    if copied and copied.text().strip():
        return copied.text()
    workspace.refused.emit(InputError(msg("There are no cells on the clipboard.")))
    return None


class Files(QObject):
    sceneOpened = Signal(object)  # the Path of a scene file
    lessonOpened = Signal(object)
    algorithmOpened = Signal(object)
    unreadChanged = Signal()

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.reader = Worker(self)
        self.unread: Source | None = None  # the last file to fail, until the scene changes
        workspace.sceneChanged.connect(self._set_unread)

    def new_drawing(self) -> None:
        self.reader.cancel()
        if self._workspace.open_table(generators.blank()):
            self._workspace.set_tool("spray")

    def start_typing(self, blank: Callable[[], Table]) -> bool:
        self.reader.cancel()
        if opened := self._workspace.open_table(blank()):
            self._workspace.show_page("table")
        return opened

    def generate(self, shape: str) -> None:
        self.reader.cancel()
        self._workspace.open_table(generators.generate(shape))

    def open_sample(self, name: str) -> None:
        workspace = self._workspace
        self.reader.start(
            partial(samples.sample, name), workspace.open_table, workspace.refused.emit
        )

    def open(self, path: str | Path, **options: Any) -> None:
        others = {
            SCENE_SUFFIX: self.sceneOpened,
            ".toml": self.lessonOpened,
            ".py": self.algorithmOpened,
        }
        if signal := others.get(Path(path).suffix.lower()):
            signal.emit(Path(path))
        else:
            self._read(reading.for_window(path, **options))

    def ask_to_open(self) -> None:
        if path := ask_open_path(self._window, msg("Open"), table_filters(SCENE_SUFFIX)):
            self.open(path)

    def paste(self) -> None:
        origin = clipboard_origin(self._workspace)
        if isinstance(origin, Path):
            self.open(origin)
        elif origin and named_points(origin):
            self._paste_points(origin)
        elif origin:
            self._read(Source(origin))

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

    def _paste_points(self, text: str) -> None:
        workspace = self._workspace
        if self.start_typing(blank_points):
            self.reader.start(
                partial(with_pasted, workspace.scene.table, np.arange(0), 0, text),
                lambda table: workspace.propose(workspace.scene.with_table(table)),
                workspace.refused.emit,
            )

    def _read(self, source: Source) -> None:
        def fail(error: InputError) -> None:
            if isinstance(error, reading.UnopenedFileError):
                self._workspace.refused.emit(error)
            else:
                named = msg("{name}: {reason}", name=source.name, reason=error.message)
                self._workspace.refused.emit(InputError(named))
                self._set_unread(source)

        self._set_unread()
        self.reader.start(partial(reading.read_source, source), self._use, fail)

    def _use(self, table: Table) -> None:
        self.reader.cancel()
        if self._workspace.open_table(table) and isinstance(origin := origin_of(table), Path):
            remember_file(origin)

    def _set_unread(self, source: Source | None = None) -> None:
        self.unread = source
        self.unreadChanged.emit()

"""Reading new rows from a file or the clipboard, to assign them to the clusters."""

from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from clustviz.analysis.prediction import predict
from clustviz.core.messages import msg
from clustviz.data import reading
from clustviz.data.reading.options import Source
from clustviz.data.table import Table
from clustviz.playback.worker import Worker
from clustviz.ui.files.choosing import ask_open_path
from clustviz.ui.files.sources import clipboard_origin, table_filters
from clustviz.ui.state.workspace import END, Workspace


class NewRowFiles(QObject):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace, self._reader = window, workspace, Worker(self)
        workspace.new_rows.fileWanted.connect(self.ask_to_open)
        workspace.new_rows.clipboardWanted.connect(self.paste)
        workspace.opened.connect(self._reader.cancel)

    def ask_to_open(self) -> None:
        if path := ask_open_path(self._window, msg("Assign new rows"), table_filters()):
            self.read(Source(path))

    def paste(self) -> None:
        if origin := clipboard_origin(self._workspace):
            self.read(Source(origin))

    def read(self, source: Source) -> None:
        """Rows that cannot be assigned are refused, and change nothing."""
        run = self._workspace.state.run

        def read_and_check() -> Table:
            rows = reading.read_source(source)
            return predict(run, rows).table if run.outcome else rows

        self._reader.start(read_and_check, self._use, self._workspace.refused.emit)

    def _use(self, rows: Table) -> None:
        self._workspace.propose(replace(self._workspace.scene, new_rows=rows), at=END)
        self._workspace.show_page("new-rows")

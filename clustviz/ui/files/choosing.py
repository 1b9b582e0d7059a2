"""The dialogs that ask for a file. Filters are like "CSV (*.csv);;Excel (*.xlsx)"."""

import re
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from clustviz.scene.run import Run
from clustviz.ui.files.recent import last_folder, remember_folder
from clustviz.ui.kit.text import Text


def ask_open_path(parent: QWidget, title: Text, filters: str, key: str = "folder") -> Path | None:
    """The folder is remembered under `key`."""
    chosen, _ = QFileDialog.getOpenFileName(parent, str(title), str(last_folder(key)), filters)
    if not chosen:
        return None
    remember_folder(Path(chosen), key)
    return Path(chosen)


def ask_save_path(parent: QWidget, title: Text, name: str, filters: str) -> Path | None:
    """The chosen filter supplies a missing suffix."""
    suggested = str(last_folder() / re.sub(r'[\\/:*?"<>|]', "_", name))
    chosen, kind = QFileDialog.getSaveFileName(parent, str(title), suggested, filters)
    if not chosen:
        return None
    path = Path(chosen)
    remember_folder(path)
    suffixes = re.findall(r"\*(\.\w+)", f"{kind} {filters}")
    if suffixes and path.suffix.lower() not in suffixes:
        path = path.with_name(path.name + suffixes[0])
        if path.exists():  # the dialog has not asked about this name
            return ask_save_path(parent, title, path.name, filters)
    return path


def name_for(run: Run, suffix: str) -> str:
    """The name to suggest for an export of this run."""
    return f"{Path(str(run.table.name)).stem}-{run.setup.algorithm.name}{suffix}"

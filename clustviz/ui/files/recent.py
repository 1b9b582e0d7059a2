"""The files and the folder that were used last."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths

from clustviz.ui.kit.preferences import preferences

_MOST_FILES = 8


def recent_files() -> list[Path]:
    return [Path(line) for line in str(preferences().value("recent", "")).split("\n") if line]


def remember_file(path: Path) -> None:
    """Put a file at the top of the recent ones."""
    paths = list(dict.fromkeys([path.absolute(), *recent_files()]))[:_MOST_FILES]
    preferences().setValue("recent", "\n".join(map(str, paths)))
    remember_folder(path)


def forget_files() -> None:
    preferences().remove("recent")


def last_folder(key: str = "folder") -> Path:
    """Where a file dialog opens: the folder used last if it is still there, or else Documents."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    names = str(preferences().value(key, "")), documents
    return next((Path(name) for name in names if name and Path(name).is_dir()), Path.home())


def remember_folder(path: Path, key: str = "folder") -> None:
    preferences().setValue(key, str(path.absolute().parent))

"""What is remembered between launches."""

from PySide6.QtCore import QSettings

from clustviz.core import folders


def preferences() -> QSettings:
    """Qt locks the file, writes it atomically, and passes over lines that are damaged."""
    path = folders.settings() / "settings.ini"
    return QSettings(str(path), QSettings.Format.IniFormat)

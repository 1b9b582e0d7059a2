"""The window's theme and language, and whether it is presenting."""

from dataclasses import replace

from PySide6.QtCore import QLibraryInfo, QObject, Qt, QTranslator, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from clustviz.core.messages import language, set_language
from clustviz.ui.kit.preferences import preferences
from clustviz.ui.kit.theme import DARK, LIGHT, apply_theme, set_theme

_PRESENTATION_ZOOM = 1.35


class Appearance(QObject):
    """The theme follows the system's until the user chooses one."""

    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.presenting = False
        self._qt_translations = QTranslator(self)
        hints = QGuiApplication.styleHints()
        self.dark = _wants_dark(hints.colorScheme())
        hints.colorSchemeChanged.connect(self._follow_system)

    def toggle_dark(self) -> None:
        self.dark = not self.dark
        preferences().setValue("dark", self.dark)
        self.changed.emit()

    def toggle_presenting(self) -> None:
        """Full screen, with large type and marks, and without the settings."""
        self.presenting = not self.presenting
        state, full = self._window.windowState(), Qt.WindowState.WindowFullScreen
        self._window.setWindowState(state | full if self.presenting else state & ~full)
        self.changed.emit()

    def switch_language(self, code: str) -> None:
        set_language(code)
        preferences().setValue("language", code)
        self.changed.emit()

    def apply(self) -> None:
        """Call this before the window's widgets are built."""
        zoom = _PRESENTATION_ZOOM if self.presenting else 1.0
        set_theme(replace(DARK if self.dark else LIGHT, zoom=zoom))
        apply_theme(self._window)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        self._qt_translations.load(f"qtbase_{language()}", folder)
        QGuiApplication.installTranslator(self._qt_translations)

    def _follow_system(self, scheme: Qt.ColorScheme) -> None:
        if self.dark != _wants_dark(scheme):
            self.dark = not self.dark
            self.changed.emit()


def _wants_dark(system: Qt.ColorScheme) -> bool:
    return bool(preferences().value("dark", system == Qt.ColorScheme.Dark, bool))

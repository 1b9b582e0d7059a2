"""The window's theme, language and size of text, and whether it is presenting."""

from dataclasses import replace

from PySide6.QtCore import QLibraryInfo, QObject, Qt, QTranslator, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from clustviz.core.messages import language, set_language
from clustviz.ui.app.sizes import ZOOM_STEP, usual_zoom, zoom_limits
from clustviz.ui.kit.preferences import preferences
from clustviz.ui.kit.theme import DARK, LIGHT, apply_theme, set_theme

_SIZE_KEYS = {False: "text size", True: "text size when presenting"}
_MOST_STEPS = 20


class Appearance(QObject):
    """The theme follows the system's until the user chooses one."""

    changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.presenting = False
        self._enlargements = {mode: _saved_enlargement(key) for mode, key in _SIZE_KEYS.items()}
        self._qt_translations = QTranslator(self)
        hints = QGuiApplication.styleHints()
        self.dark = _wants_dark(hints.colorScheme())
        hints.colorSchemeChanged.connect(self._follow_system)

    @property
    def zoom(self) -> float:
        """The factor by which text and marks are enlarged."""
        return self._zoom_at(self._enlargement)

    def can_enlarge(self, steps: int) -> bool:
        return self._zoom_at(self._enlargement + steps) != self.zoom

    def enlarge(self, steps: int) -> None:
        if self.can_enlarge(steps):
            self._set_enlargement(self._enlargement + steps)

    def restore_size(self) -> None:
        self._set_enlargement(0)

    def toggle_dark(self) -> None:
        self.dark = not self.dark
        preferences().setValue("dark", self.dark)
        self.changed.emit()

    def toggle_presenting(self) -> None:
        """Full screen, with large type and marks, and only the main settings."""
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
        set_theme(replace(DARK if self.dark else LIGHT, zoom=self.zoom))
        apply_theme(self._window)
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        self._qt_translations.load(f"qtbase_{language()}", folder)
        QGuiApplication.installTranslator(self._qt_translations)

    @property
    def _enlargement(self) -> int:
        """Steps from the usual size, but no more than make a difference on this screen."""
        steps = self._enlargements[self.presenting]
        towards_zero = -1 if steps > 0 else 1
        while steps and self._zoom_at(steps) == self._zoom_at(steps + towards_zero):
            steps += towards_zero
        return steps

    def _set_enlargement(self, steps: int) -> None:
        self._enlargements[self.presenting] = steps
        preferences().setValue(_SIZE_KEYS[self.presenting], steps)
        self.changed.emit()

    def _zoom_at(self, steps: int) -> float:
        screen = self._window.screen().size()
        low, high = zoom_limits(screen)
        return round(min(max(low, usual_zoom(screen, self.presenting) * ZOOM_STEP**steps), high), 2)

    def _follow_system(self, scheme: Qt.ColorScheme) -> None:
        if self.dark != _wants_dark(scheme):
            self.dark = not self.dark
            self.changed.emit()


def _saved_enlargement(key: str) -> int:
    saved = str(preferences().value(key))
    return next((n for n in range(-_MOST_STEPS, _MOST_STEPS) if str(n) == saved), 0)


def _wants_dark(system: Qt.ColorScheme) -> bool:
    return bool(preferences().value("dark", system == Qt.ColorScheme.Dark, bool))

"""Colours and sizes. Widgets read `theme()` when they are built or painted."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QWidget

from clustviz.core.messages import RESOURCES


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str  # behind plots and fields
    ink: str
    muted: str
    faint: str
    line: str
    accent: str
    fill: str  # the accent behind white text
    tint: str
    red: str
    warning: str
    caution: str  # behind a warning
    clusters: tuple[str, ...]  # the first nine are Okabe and Ito's, and Tol's: colour-blind safe
    ramp: tuple[str, ...]  # from low numbers to high ones, evenly in lightness
    is_grey: bool = False  # nothing can be told apart by its hue
    zoom: float = 1.0  # of text and marks

    def pixels(self, size: float) -> int:
        return round(size * self.zoom)


LIGHT = Theme(
    window="#f3f4f7",
    surface="#ffffff",
    ink="#1d2433",
    muted="#5d6678",
    faint="#8f97a8",
    line="#dde0e7",
    accent="#4456d6",
    fill="#4456d6",
    tint="#e4e8fc",
    red="#d62f3a",
    warning="#e0b04c",
    caution="#fff6df",
    clusters=(
        *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00"),
        *("#56b4e9", "#882255", "#999933", "#332288"),
        *("#e6194b", "#6b4a1e", "#a24df0", "#1d5c3a", "#f032c8", "#5cc22e"),
        *("#2848ff", "#f58f7c", "#00c2bd", "#0f5563", "#a596f2"),
    ),
    ramp=("#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#dcc916"),
)
DARK = Theme(
    window="#15181f",
    surface="#1e222c",
    ink="#e7eaf0",
    muted="#a0a8b8",
    faint="#778094",
    line="#323846",
    accent="#93a2ff",
    fill="#5365e0",
    tint="#303860",
    red="#ff6670",
    warning="#8f7229",
    caution="#3a3118",
    clusters=(
        *("#4da6f0", "#f5ab2e", "#2fc79a", "#e892c4", "#f5773d"),
        *("#a5e0f7", "#c4507f", "#cfcf5c", "#9480f0"),
        *("#ff4560", "#b08a5a", "#c74dff", "#3f9142", "#ff4fd0", "#7df04a"),
        *("#4f6bff", "#ffc4ae", "#2ff5e6", "#2a93a3", "#b9a0ff"),
    ),
    ramp=("#7b4fb5", "#4f74c4", "#2a9bab", "#35c07f", "#9bdc45", "#fde725"),
)
# For black and white. Three greys and seven shapes give 21 different marks.
PRINT = Theme(
    window="#f2f2f2",
    surface="#ffffff",
    ink="#000000",
    muted="#404040",
    faint="#b4b4b4",
    line="#cccccc",
    accent="#303030",
    fill="#303030",
    tint="#e4e4e4",
    red="#6e6e6e",
    warning="#808080",
    caution="#f2f2f2",
    clusters=("#000000", "#999999", "#5a5a5a"),
    ramp=("#cccccc", "#000000"),
    is_grey=True,
)

_LENGTH = re.compile(r"\b(\d+)px")

_current = LIGHT


def theme() -> Theme:
    return _current


def faded(colour: str | int | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def set_theme(chosen: Theme) -> None:
    global _current
    _current = chosen


@contextmanager
def using_theme(chosen: Theme) -> Iterator[None]:
    """For drawing a picture in another theme than the window's."""
    before = theme()
    set_theme(chosen)
    try:
        yield
    finally:
        set_theme(before)


def apply_theme(window: QWidget) -> None:
    """Style this window alone: the application may be the user's own."""
    chosen = theme()
    palette = QPalette(QColor(chosen.window))
    for role, colour in {
        QPalette.ColorRole.Base: chosen.surface,
        QPalette.ColorRole.Text: chosen.ink,
        QPalette.ColorRole.WindowText: chosen.ink,
        QPalette.ColorRole.PlaceholderText: chosen.muted,
        QPalette.ColorRole.Link: chosen.accent,
        QPalette.ColorRole.Highlight: chosen.fill,
    }.items():
        palette.setColor(role, QColor(colour))
    window.setPalette(palette)
    rules = (RESOURCES / "window.qss").read_text("utf-8")
    zoomed = _LENGTH.sub(lambda length: f"{int(int(length[1]) * chosen.zoom) or 1}px", rules)
    window.setStyleSheet(
        Template(zoomed).substitute(
            {field.name: getattr(chosen, field.name) for field in fields(chosen)},
            icons=(RESOURCES / "icons").as_posix(),
            small=chosen.pixels(12),
            size=chosen.pixels(13),
            large=chosen.pixels(15),
        )
    )

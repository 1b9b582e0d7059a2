"""Squared paper on which a student plots the points."""

from clustviz.documents import Figure
from clustviz.handouts.exercises.kind import LARGEST

_CELL, _MARGIN = 32, 34
_INK, _RULE = "#444444", "#c8c8c8"


def blank_grid() -> Figure:
    start, end = _MARGIN, _MARGIN + LARGEST * _CELL
    size = end + _MARGIN
    parts = [f'<rect width="{size}" height="{size}" fill="white"/>']  # also in the dark theme
    for tick in range(LARGEST + 1):
        x, y = start + tick * _CELL, end - tick * _CELL
        parts += [
            f'<path d="M{x} {start}V{end}M{start} {y}H{end}" stroke="{_RULE}" stroke-width="0.7"/>',
            _label(str(tick), x, end + 17),
            _label(str(tick), start - 13, y + 4),
        ]
    parts += [
        f'<path d="M{start} {start - 10}V{end}H{end + 10}" stroke="{_INK}" fill="none"/>',
        _label("x", end + 20, end + 4),
        _label("y", start, start - 17),
    ]
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}" '
        f'font-family="sans-serif" font-size="11">{"".join(parts)}</svg>'
    )
    return Figure(svg.encode(), width=0.62)


def _label(text: str, x: int, y: int) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="middle" fill="{_INK}">{text}</text>'

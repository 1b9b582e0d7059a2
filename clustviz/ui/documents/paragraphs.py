"""Text and mathematics set in lines of a given width."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from html import escape
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QGlyphRun,
    QPaintEngine,
    QPainter,
    QRawFont,
)
from PySide6.QtSvg import QSvgRenderer

from clustviz.core.document import Content
from clustviz.core.mathematics import Math
from clustviz.documents.breaking import Piece, lines_of
from clustviz.documents.spans import Span, spans
from clustviz.documents.typesetting import EM, font_file, typeset
from clustviz.ui.documents.boxes import Box

_MATH_SIZE = 1.17  # its letters are smaller than the text's at the same size
_ASCENT, _DESCENT, _LEADING = 0.9, 0.28, 0.15  # in ems; the leading goes above and below
_WITHOUT_FONTS = QPaintEngine.Type.SVG, QPaintEngine.Type.Picture
_LONGEST_WORD = 24  # characters; a longer one may be broken
_WORD = re.compile(rf"\n| +|[^ \n]{{1,{_LONGEST_WORD}}}")


@cache
def _math_family() -> str:
    loaded = QFontDatabase.addApplicationFont(str(font_file()))
    return QFontDatabase.applicationFontFamilies(loaded)[0]


@dataclass(frozen=True)
class Type:
    """A size in pixels, a colour and a weight."""

    size: float
    colour: str
    bold: bool = False
    family: str = ""  # the application's own, unless given

    @cached_property
    def font(self) -> QFont:
        font = QFont(self.family) if self.family else QFont()
        font.setPixelSize(round(self.size))
        font.setBold(self.bold)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # widths then scale
        return font

    @cached_property
    def for_math(self) -> "Type":
        return Type(round(self.size * _MATH_SIZE), self.colour, family=_math_family())

    @cached_property
    def strong(self) -> "Type":
        return replace(self, bold=True)

    def written(self, text: str, size: float | None = None) -> Box:
        """`size` is that of the surrounding text, whose line spacing it keeps."""
        size = size or self.size

        def draw(painter: QPainter) -> None:
            painter.setFont(self.font)
            painter.setPen(QColor(self.colour))
            painter.drawText(QPointF(0, _ASCENT * size), text)

        width = QFontMetricsF(self.font).horizontalAdvance(text)
        return Box(width, (_ASCENT + _DESCENT) * size, _ASCENT * size, draw)


@dataclass(frozen=True)
class _Word:
    box: Box
    space: float  # before it, unless it begins a line
    run: int  # counts the places where a line may break; words of one run stay together
    line: int  # counts the places where it must
    clause: int  # counts the wide gaps in a formula, where a break is best


def set_lines(
    content: Content,
    type_: Type,
    width: float,
    *,
    display: bool = False,
    hanging: float = 0,
    widest: float = 0,
) -> list[Box]:
    """The lines, each as wide as what it holds. A continued line is indented by `hanging`.

    What cannot be broken may overrun `width` as far as `widest`, and beyond that it shrinks.
    """
    lines = []
    for _, words in groupby(_words(content, type_, display), lambda word: word.line):
        placed: list[tuple[float, Box]] = []
        x = 0.0
        for run, needed, begins_clause in _runs(words):
            if placed and x + needed > width + 0.01:
                lines.append(_line(placed, type_))
                placed, x = [], 0 if begins_clause else hanging
            for word in run:
                x += word.space if placed else 0
                placed.append((x, word.box))
                x += word.box.width
        lines.append(_line(placed, type_))
    return [line.fitted(max(width, widest)) for line in lines]


def _runs(words: Iterator[_Word]) -> Iterator[tuple[list[_Word], float, bool]]:
    """Each run, the room that it needs, and whether it begins a clause, which then needs it all."""
    for _, same_clause in groupby(words, lambda word: word.clause):
        clause = list(same_clause)
        for index, (_, together) in enumerate(groupby(clause, lambda word: word.run)):
            run = list(together)
            needed = sum(word.space + word.box.width for word in (run if index else clause))
            yield run, needed, not index


def _line(placed: list[tuple[float, Box]], type_: Type) -> Box:
    leading = _LEADING * type_.size
    above = max(_ASCENT * type_.size, *(box.baseline for _, box in placed)) + leading
    below = max(_DESCENT * type_.size, *(box.height - box.baseline for _, box in placed)) + leading
    children = [(x, above - box.baseline, box) for x, box in placed]
    return Box(placed[-1][0] + placed[-1][1].width, above + below, above, children=children)


def _words(content: Content, type_: Type, display: bool) -> Iterator[_Word]:
    space, run, line, clause = 0.0, 0, 0, 0
    for span in spans(content):
        for part in _parts(span, type_, display):
            if isinstance(part, Box):
                box = replace(part, points=part.points or span.points)
                yield _Word(box, space, run, line, clause)
                space = 0
            else:
                space, run, line = space + part.width, run + part.may_break, line + part.must_break
                clause += part.ends_clause


@dataclass(frozen=True)
class _Gap:
    width: float = 0
    may_break: bool = True
    must_break: bool = False
    ends_clause: bool = False


def _parts(span: Span, type_: Type, display: bool) -> Iterator[Box | _Gap]:
    if isinstance(span.content, Math):
        for number, line in enumerate(lines_of(span.content)):
            if number:
                yield _Gap(must_break=True)
            for index, piece in enumerate(line):
                if index:
                    gap = piece.space * type_.for_math.size
                    yield _Gap(gap, piece.breaks, ends_clause=display and piece.space >= 1)
                yield replace(_piece(piece, type_, display), points=piece.points)
        return
    type_ = type_.strong if span.strong else type_
    for word in _WORD.findall(span.content):
        if word.isspace():
            yield _Gap(type_.written(" ").width, must_break=word == "\n")
        else:
            yield type_.written(word)
            if len(word) == _LONGEST_WORD:
                yield _Gap()


def _piece(piece: Piece, type_: Type, display: bool) -> Box:
    if piece.text:
        return type_.for_math.written(piece.text, type_.size)
    shape, scale = typeset(piece.math, display), type_.for_math.size / EM
    height = shape.ascent + shape.descent

    def draw(painter: QPainter) -> None:
        as_text = painter.paintEngine().type() not in _WITHOUT_FONTS
        if elements := shape.rest if as_text else shape.outlines + shape.rest:
            svg = (
                f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{shape.view_box}">'
                f'<g fill="{type_.colour}" font-family="{escape(type_.font.family())}">'
                f"{elements}</g></svg>"
            )
            QSvgRenderer(svg.encode()).render(painter, QRectF(0, 0, shape.width, height))
        painter.setPen(QColor(type_.colour))
        for size, same_size in groupby(shape.glyphs if as_text else (), lambda glyph: glyph.size):
            glyphs, run = list(same_size), QGlyphRun()  # as text, a PDF is far smaller
            run.setRawFont(QRawFont.fromFont(Type(size, type_.colour, family=_math_family()).font))
            run.setGlyphIndexes([glyph.number for glyph in glyphs])
            run.setPositions([QPointF(glyph.x, glyph.y) for glyph in glyphs])
            painter.drawGlyphRun(QPointF(0, shape.ascent), run)

    drawn = Box(shape.width, height, draw=draw)
    return Box(
        shape.width * scale, height * scale, shape.ascent * scale, None, [(0, 0, drawn)], scale
    )

"""LaTeX drawn as SVG outlines by ziamath, which is slow enough to keep off the GUI thread."""

import threading
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from clustviz.core.document import Block, Formula
from clustviz.core.jobs import checkpoint
from clustviz.core.mathematics import Math
from clustviz.documents.breaking import ems_of, lines_of
from clustviz.documents.spans import contents, spans

EM = 100  # the size of the font, in a drawing's units

_NAME_SIZE = 0.86  # a sans-serif name looks larger than the mathematics around it
_ZIAMATH_EM = 4 / 3  # it makes a length in ems this much too long
_LAST_LATIN = "\u017f"
_lock = threading.Lock()  # ziamath keeps state in its font


class Glyph(NamedTuple):
    number: int  # in the font
    size: int
    x: float
    y: float


@dataclass(frozen=True, eq=False)
class Drawing:
    """It starts at the origin, on the baseline, and takes the colour of what contains it."""

    width: float
    ascent: float
    descent: float
    glyphs: tuple[Glyph, ...]
    outlines: str  # the glyphs again, as SVG, for a reader that lacks the font
    rest: str  # SVG of the rules, the stretched brackets, and names that the font cannot write

    @property
    def view_box(self) -> str:
        return f"0 {-self.ascent:g} {self.width:g} {self.ascent + self.descent:g}"


def font_file() -> Path:
    """The font of the mathematics, found without the cost of importing ziamath."""
    package = find_spec("ziamath")
    assert package and package.origin
    return Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"


def prepare(blocks: Iterable[Block]) -> None:
    """Typeset all the mathematics in these blocks, so that laying them out is quick."""
    for block in blocks:
        maths = (s.content for content in contents(block) for s in spans(content))
        lines = (line for math in maths if isinstance(math, Math) for line in lines_of(math))
        for piece in (piece for line in lines for piece in line if not piece.text):
            checkpoint()
            typeset(piece.math, isinstance(block, Formula))


@lru_cache(8192)
def typeset(math: Math, display: bool, /) -> Drawing:
    """With `display`, fractions are full size and limits go above and below."""
    import ziamath
    from ziamath.tex import tex2mml

    names: list[str] = []

    def slot(name: str) -> str:
        names.append(name)
        return rf"\text{{@{len(names) - 1}}}"

    tree = ET.fromstring(tex2mml(math.with_names(slot), inline=not display))
    for element in tree.iter():
        if element.tag.endswith("mtext") and (element.text or "").startswith("@"):
            _put_name(element, names[int((element.text or "")[1:])])
        if element.tag.endswith("mfrac") or any(part.get("fence") == "true" for part in element):
            _make_sums_small(element)
    _unwrap_rows(tree)
    with _lock:
        ziamath.config.svg2, ziamath.config.precision = False, 1  # Qt cannot draw SVG 2's symbols
        return _drawing(ziamath.Math(tree, size=EM).node)


def _drawing(root: Any) -> Drawing:
    from ziamath.mathtable import AssembledGlyph

    box, glyphs, outlines, rest = root.bbox, [], ET.Element("g"), ET.Element("g")
    left = -min(box.xmin, 0)
    for leaf, x, y in _leaves(root, left, 0):
        if hasattr(leaf, "glyph") and not isinstance(leaf.glyph, AssembledGlyph):
            leaf.draw(x, y, outlines)
            if not leaf.phantom:
                glyphs.append(Glyph(leaf.glyph.index, round(leaf.size), x, y))
        elif hasattr(leaf, "element") and (name := leaf.element.get("name")):
            place = {"x": f"{x + leaf.bbox.xmax / 2:.0f}", "y": f"{y:.0f}", "text-anchor": "middle"}
            size = {"font-size": f"{leaf.glyphsize * _NAME_SIZE:.0f}"}
            ET.SubElement(rest, "text", place | size).text = name
        else:
            leaf.draw(x, y, rest)
    ascent, descent = round(max(box.ymax, 0) + 2), round(max(-box.ymin, 0) + 2)
    width = round(max(left + box.xmax, 1))
    return Drawing(width, ascent, descent, tuple(glyphs), _svg(outlines), _svg(rest))


def _leaves(node: Any, x: float, y: float) -> Iterator[tuple[Any, float, float]]:
    if not node.nodes:
        yield node, x, y
        return
    for child, (right, down) in zip(node.nodes, node.nodexy, strict=False):
        yield from _leaves(child, x + right, y + down)


def _svg(group: ET.Element) -> str:
    for element in group:
        element.attrib.pop("fill", None)
    return "".join(ET.tostring(element, "unicode") for element in group)


def _unwrap_rows(tree: ET.Element) -> None:
    """ziamath lays out a row's contents twice, so each needless row would double the time."""
    for parent in [part for part in tree.iter() if part.tag.endswith(("mfrac", "msqrt"))]:
        for place, row in enumerate(parent):
            if row.tag.endswith("mrow") and len(row) == 1 and row[0].tag.endswith("mn"):
                parent[place] = row[0]
    if len(tree) == 1 and tree[0].tag.endswith("mrow"):
        tree[:] = tree[0]


def _make_sums_small(parent: ET.Element) -> None:
    """As TeX does in a fraction. Around a large sum, ziamath's brackets would be enormous."""
    for element in parent.iter():
        if len(element) and element[0].text == "∑":
            element.set("displaystyle", "false")


def _put_name(element: ET.Element, name: str) -> None:
    """The font has no Korean, so such a name gets a gap, and is written there as SVG text."""
    if name.strip() and max(name) <= _LAST_LATIN:
        element.text = name.replace("-", "\u2010")  # ziamath would draw a rule for a hyphen
        return
    element.tag, element.text = "mspace", None
    lengths = {"width": ems_of(name) * _NAME_SIZE, "height": 0.72, "depth": 0.12}
    element.attrib = {key: f"{length / _ZIAMATH_EM:.3f}em" for key, length in lengths.items()}
    element.set("name", name)

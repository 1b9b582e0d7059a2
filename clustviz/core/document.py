"""The blocks that working, solutions and reports are made of. `clustviz.documents` renders them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field

from clustviz.core.mathematics import Math
from clustviz.core.messages import Message
from clustviz.core.number_style import NumberStyle


@dataclass(frozen=True)
class Marked:
    """Content that is about some points of the Space, or is emphasised, or both."""

    content: "Content"
    points: Iterable[int] = ()
    _: KW_ONLY
    strong: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", tuple(map(int, self.points)))


# A string is always plain text. A Message's values may be Math or Marked. A tuple is run together.
Content = str | Message | Math | Marked | tuple["Content", ...]


@dataclass(frozen=True)
class Heading:
    content: Content
    level: int = 1  # 1 to 3; 0 is a document's title


@dataclass(frozen=True)
class Text:
    content: Content
    note: bool = False  # a remark, in smaller and paler type
    code: bool = False  # lines of a program, in a string


@dataclass(frozen=True)
class Formula:
    r"""Mathematics on lines of its own. It breaks where it must, and wherever it has \\."""

    math: Math
    points: Sequence[int] = ()
    strong: bool = False


@dataclass(frozen=True)
class Table:
    """The first column names the rows, and is repeated when a wide table is split."""

    header: Sequence[Content]
    rows: Sequence[Sequence[Content]]
    caption: Content = ""


@dataclass(frozen=True)
class Figure:
    svg: bytes  # drawn by clustviz itself, with a viewBox
    caption: Content = ""
    width: float = 0.7  # as a share of the width of the text


Block = Heading | Text | Formula | Table | Figure


@dataclass(frozen=True)
class Document:
    title: Message | str
    blocks: Sequence[Block]

    @property
    def with_title(self) -> list[Block]:
        return [Heading(self.title, 0), *self.blocks]


@dataclass(frozen=True)
class Request:
    """What the reader wants of a step's working."""

    numbers: NumberStyle = field(default_factory=NumberStyle)
    selected: tuple[int, ...] = ()  # points of the Space
    most: int = 12  # with more points than this, only some are written about
    is_handout: bool = False  # its reader cannot select other points

    def shown(self, count: int) -> list[int]:
        """The points to write about: all of a few, or else the selected or the first ones."""
        if count <= self.most:
            return list(range(count))
        return sorted(self.selected[: self.most]) or list(range(min(self.most, 5)))


Working = Callable[[Request], Iterable[Block]]

"""A document whose figures are still to be drawn, since only the window's code can draw them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.core.number_style import MOST_DECIMALS
from clustviz.core.parameters import Integer
from clustviz.core.timeline import cluster_name
from clustviz.documents import Block, Content, Document, Figure, Heading
from clustviz.scene.run import Run
from clustviz.scene.scene import Scene

SUFFIXES = ".pdf", ".html", ".md"
DECIMALS = Integer(
    "decimals",
    msg("Decimals"),
    msg("How many decimals the working shows."),
    2,
    low=0,
    high=MOST_DECIMALS,
)


def check_document_name(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(msg("A document's name must end in .pdf, .html or .md: {path}", path=path))


@dataclass(frozen=True, eq=False)
class Subject:
    """A finished run, and the scene that says how it is shown."""

    scene: Scene
    run: Run

    def __post_init__(self) -> None:
        """A document is about one pane."""
        object.__setattr__(self, "scene", replace(self.scene, panes=(self.scene.setup,), active=0))

    @staticmethod
    def of(run: Run) -> "Subject":
        return Subject(Scene(run.table, (run.setup,)), run)

    @cached_property
    def names(self) -> dict[int, str]:
        """Those that the user gave to clusters."""
        return self.scene.names.in_result(self.run)

    def cluster_name(self, label: int) -> Message:
        return cluster_name(label, self.names)


@dataclass(frozen=True, eq=False)
class Picture:
    """The canvas at one frame, or else the chart with this page name."""

    subject: Subject
    caption: Content = ""
    frame: int = -1
    page: str | None = None
    width: float = 0.62  # as a share of the width of the text


@dataclass(frozen=True)
class Chart:
    """A page of the window that can be a figure."""

    name: str
    title: Message
    is_own: bool  # it belongs to the algorithm


Part = Block | Picture
Drawn = Mapping[Picture, bytes]  # each as SVG


def pictures_in(parts: Iterable[Part]) -> list[Picture]:
    return [part for part in parts if isinstance(part, Picture)]


def with_figures(parts: Iterable[Part], drawn: Drawn) -> list[Block]:
    return [
        Figure(drawn[part], part.caption, part.width) if isinstance(part, Picture) else part
        for part in parts
    ]


def section(title: Content, parts: Iterable[Part], level: int = 1) -> list[Part]:
    """The parts under a heading, or nothing if there are none."""
    body = list(parts)
    return [Heading(title, level), *body] if body else []


@dataclass(frozen=True)
class Draft:
    title: Message | str
    parts: Sequence[Part]

    def document(self, drawn: Drawn) -> Document:
        return Document(self.title, with_figures(self.parts, drawn))


@dataclass(frozen=True)
class Handout:
    """Files that belong together, by their paths."""

    drafts: Mapping[Path, Draft]
    other_files: Mapping[Path, Callable[[Path], None]] = field(default_factory=dict)
    folder: Path | None = None  # to be made for them

    @property
    def pictures(self) -> list[Picture]:
        return pictures_in(part for draft in self.drafts.values() for part in draft.parts)

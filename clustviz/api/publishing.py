"""Writing documents from Python. Their figures are drawn by `ui`, which is imported on use."""

import importlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Protocol, cast

from clustviz.core.messages import LANGUAGES, language, msg, set_language, verbatim
from clustviz.core.parameters import Choice
from clustviz.documents import NumberStyle, Request
from clustviz.handouts.draft import (
    DECIMALS,
    Chart,
    Draft,
    Drawn,
    Handout,
    Picture,
    Subject,
    check_document_name,
)
from clustviz.handouts.report.contents import chosen_by_name, contents
from clustviz.handouts.report.whole import report
from clustviz.handouts.solution import solution

_LANGUAGE = Choice(
    "language",
    msg("Language"),
    msg("The language of the document."),
    None,
    {code: verbatim(name) for code, name in LANGUAGES.items()},
)


class Renderer(Protocol):
    """What `ui.app.headless` offers to this lower layer."""

    def charts(self, subject: Subject) -> list[Chart]: ...
    def draw(self, pictures: Sequence[Picture], count: Callable[[int], object] = ...) -> Drawn: ...
    def write(self, handout: Handout, drawn: Drawn) -> None: ...


def renderer() -> Renderer:
    return cast(Renderer, importlib.import_module("clustviz.ui.app.headless"))


def publish_solution(subject: Subject, path: Path, decimals: int, code: str | None) -> None:
    request = Request(NumberStyle(DECIMALS.parse(decimals)))
    _publish(path, code, lambda: solution(subject, request))


def publish_report(
    subject: Subject,
    path: Path,
    title: str | None,
    notes: str | None,
    include: Sequence[str] | str | None,
    code: str | None,
) -> None:
    """What is None stays as the scene has it."""

    def draft() -> Draft:
        items, plan = contents(renderer().charts(subject)), subject.scene.report
        plan = replace(
            plan,
            title=plan.title if title is None else str(title),
            notes=plan.notes if notes is None else str(notes),
            choices=plan.choices if include is None else chosen_by_name(subject, items, include),
        )
        return report(subject, items, plan)

    _publish(path, code, draft)


def _publish(path: Path, code: str | None, draft: Callable[[], Draft]) -> None:
    check_document_name(path)
    with _in_language(language() if code is None else _LANGUAGE.parse(code)):
        handout = Handout({path: draft()})
        renderer().write(handout, renderer().draw(handout.pictures))


@contextmanager
def _in_language(code: str) -> Iterator[None]:
    before = language()
    set_language(code)
    try:
        yield
    finally:
        set_language(before)

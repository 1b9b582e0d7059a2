"""A report: the data, the method, the results that the user chose, and the user's notes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from clustviz.algorithms.pca.story import Principal
from clustviz.core.errors import InputError
from clustviz.core.jobs import with_progress
from clustviz.core.messages import Message, msg
from clustviz.documents import Block, NumberStyle, Request, Text
from clustviz.handouts.answer import components
from clustviz.handouts.draft import Draft, Part, Picture, Subject, section
from clustviz.handouts.report.contents import SUMMARIES, Item
from clustviz.handouts.report.data import description, omissions
from clustviz.handouts.report.method import method
from clustviz.scene.report_plan import ReportPlan
from clustviz.scene.run import Run


def report(subject: Subject, items: Sequence[Item], plan: ReportPlan) -> Draft:
    run = subject.run
    chosen = [item for item in items if item.is_in(subject, plan)]
    summaries: list[Part] = []
    tables: list[Part] = []
    figures: list[Part] = []
    for index in with_progress(len(chosen)):
        item = chosen[index]
        parts = _made(item, subject)
        if item is SUMMARIES:
            summaries = parts
        elif item.is_figure:
            figures += parts
        else:
            tables += section(item.label, parts, 2)
    left_out = section(msg("What was left out"), omissions(run), 2)
    return Draft(
        plan.title.strip() or usual_title(run),
        [
            *section(msg("Data"), [*description(run), *summaries, *left_out]),
            *section(msg("Method"), method(run)),
            *section(msg("Results"), [*findings(run), *tables]),
            *section(msg("Figures"), _numbered(figures)),
            *section(msg("Notes"), _paragraphs(plan.notes)),
        ],
    )


def _made(item: Item, subject: Subject) -> list[Part]:
    """A table that turns out to be impossible gives its reason, and the report goes on."""
    try:
        return list(item.make(subject))
    except InputError as refusal:
        return [Text(refusal.message)]


def usual_title(run: Run) -> Message:
    label, name = run.setup.algorithm.label, run.table.name
    return msg("{algorithm}: {data}", algorithm=label, data=name) if str(name) else label


def findings(run: Run) -> Iterator[Block]:
    """How the run ended."""
    last = run.timeline[-1]
    if isinstance(last.detail, Principal):
        yield from components(last.detail, Request(NumberStyle(4)))
    else:
        yield Text(last.message)
    yield from (Text(notice, note=True) for notice in run.notices)


def _numbered(figures: Sequence[Part]) -> Iterator[Part]:
    for number, part in enumerate(figures, 1):
        assert isinstance(part, Picture)
        yield replace(part, caption=(msg("Figure {n}.", n=number), " ", part.caption))


def _paragraphs(notes: str) -> Iterator[Text]:
    """Always plain text. An empty line begins a paragraph."""
    for paragraph in re.split(r"\n\s*\n", "\n".join(notes.strip().splitlines())):
        if paragraph:
            yield Text(paragraph)

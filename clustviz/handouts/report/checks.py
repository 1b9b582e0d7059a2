"""The tables that justify a result, for which the algorithm is run many more times."""

from collections.abc import Iterator
from dataclasses import replace

from clustviz.analysis.rerunning import counts_to_try, stability_of, sweep_of, with_gap
from clustviz.core.jobs import progress_between
from clustviz.core.messages import msg
from clustviz.documents import Block, Text
from clustviz.handouts.draft import Subject
from clustviz.handouts.report.cells import MOST_ROWS, rows_note
from clustviz.handouts.report.data import spaced
from clustviz.quality.choose_k import Curves
from clustviz.quality.gap import REFERENCES


def criteria(subject: Subject) -> Iterator[Block]:
    run = subject.run
    with progress_between(0, 0.1):
        *_, curves = sweep_of(run, counts_to_try(run), Curves())
    notes = [msg("A star marks the K that each criterion chooses."), *curves.notes]
    if run.setup.custom and run.setup.custom.path:  # each run of a file starts a new Python
        notes.append(msg("The gap statistic is left out. It would run the file hundreds of times."))
    elif curves.within:
        with progress_between(0.1, 1):
            curves = with_gap(run, curves)
        notes.append(
            msg(
                "The gap statistic uses {n} reference data sets and the one-standard-error rule.",
                n=REFERENCES.default,
            )
        )
    yield from map(Text, curves.conclusion)
    yield curves.table()
    yield Text(spaced(notes), note=True)


def stability(subject: Subject) -> Iterator[Block]:
    found = stability_of(subject.run)
    table = found.table(subject.names)
    yield Text(found.verdict(subject.names))
    yield replace(table, rows=table.rows[:MOST_ROWS])
    yield from rows_note(len(table.rows))
    yield Text(spaced([found.method, *found.notes]), note=True)

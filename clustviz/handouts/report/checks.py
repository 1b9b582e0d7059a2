"""The tables that justify a result, for which the algorithm is run many more times."""

from collections.abc import Iterator
from dataclasses import replace

from clustviz.analysis.rerunning import counts_to_try, stability_of, whole_sweep, with_gap
from clustviz.core.jobs import progress_between
from clustviz.core.messages import msg
from clustviz.documents import Block, Text
from clustviz.handouts.draft import Subject
from clustviz.handouts.report.cells import MOST_ROWS, rows_note, with_number_cells
from clustviz.handouts.report.data import spaced
from clustviz.quality.gap import REFERENCES


def criteria(subject: Subject) -> Iterator[Block]:
    run = subject.run
    with progress_between(0, 0.1):
        curves = whole_sweep(run, counts_to_try(run))
    notes = [msg("A star marks the K that each criterion chooses."), *curves.notes]
    if curves.within:
        with progress_between(0.1, 1):
            curves = with_gap(run, curves)
        notes.append(
            msg(
                "The gap statistic uses {n} reference data sets and the one-standard-error rule.",
                n=REFERENCES.default,
            )
        )
    yield from map(Text, curves.conclusion)
    yield with_number_cells(curves.table())
    yield Text(spaced(notes), note=True)


def stability(subject: Subject) -> Iterator[Block]:
    found = stability_of(subject.run)
    table = with_number_cells(found.table(subject.names))
    yield Text(found.verdict(subject.names))
    yield replace(table, rows=table.rows[:MOST_ROWS])
    yield from rows_note(len(table.rows))
    yield Text(spaced([found.method, *found.notes]), note=True)

"""The data of a report: where it came from, what was used, and what was left out."""

from collections.abc import Iterator, Sequence

import numpy as np

from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg, plural
from clustviz.data.claims import Claim, claims_in, true_notes, true_roles
from clustviz.data.table import KINDS, Column, Role
from clustviz.documents import Block, Content, Table, Text
from clustviz.handouts.draft import Subject
from clustviz.handouts.inputs import listed
from clustviz.handouts.report.cells import MOST_ROWS, number_cells, rows_note
from clustviz.scene.run import Run


def description(run: Run) -> Iterator[Block]:
    table, prepared = run.table, run.prepare().prepared
    sentences: list[Content] = []
    if str(table.name):
        sentences.append(msg("The source of the data is “{name}”.", name=table.name))
    if prepared.columns:
        sentences.append(
            msg(
                "The analysis uses {rows} of its {all} rows, and these columns: {names}.",
                rows=len(prepared.rows),
                all=len(table),
                names=listed([column.name for column in prepared.columns]),
            )
        )
    else:
        sentences.append(msg("The data is a matrix with {n} rows.", n=len(prepared.rows)))
    yield Text(spaced(sentences))
    notes = true_notes(table)
    yield from map(Text, notes[:1])  # how it was read, or whom to credit
    if notes[1:]:
        yield Text(spaced(notes[1:]), note=True)


def omissions(run: Run) -> Iterator[Block]:
    """Each reason for leaving rows out, with their names, and then the columns."""
    table, prepared = run.table, run.prepare().prepared
    unused = np.delete(np.arange(len(table)), np.append(prepared.rows, table.excluded).astype(int))
    sampled_out = len(unused) - prepared.dropped
    is_missing = np.array([np.isnan(column.values[unused]) for column in prepared.columns])
    # Rows are dropped for any missing value, unless the measure can skip them.
    lacks = np.any if prepared.dropped == is_missing.any(axis=0).sum() else np.all
    incomplete = unused[lacks(is_missing, axis=0)].tolist() if prepared.dropped else []
    sentences: list[Message] = []
    if table.excluded:
        sentences.append(
            plural(
                "{n} row is left out by choice: {names}.",
                "{n} rows are left out by choice: {names}.",
                n=len(table.excluded),
                names=listed(table.excluded, table.row_name),
            )
        )
    if incomplete:
        sentences.append(
            plural(
                "{n} row is left out for missing values: {names}.",
                "{n} rows are left out for missing values: {names}.",
                n=len(incomplete),
                names=listed(incomplete, table.row_name),
            )
        )
    if sampled_out > 0:
        sentences.append(msg("Rows that are not in the random sample: {n}.", n=sampled_out))
    sentences = sentences or [msg("No row is left out.")]
    if prepared.columns:
        sentences += _unused_columns(run)
    yield from map(Text, sentences)


def _unused_columns(run: Run) -> Iterator[Message]:
    """Each is named once, with the reader's reason if that still holds."""
    table, reasons = run.table, [*true_roles(run.table), *unmeasured(run)]
    yield from (reason.note for reason in reasons)
    named = {column.name for column in run.prepare().prepared.columns}
    named |= {column.name for reason in reasons for column in reason.columns}
    others = [c for c in table.columns if c.name not in named and c.role is not Role.IDENTIFIER]
    if others:
        yield msg("These columns are not used: {names}.", names=listed([c.name for c in others]))


def unmeasured(run: Run) -> list[Claim]:
    """The measure's notes on the features that it cannot use."""
    space = run.prepare()
    used = {column.name for column in space.prepared.columns}
    skipped = [column for column in run.table.features if column.name not in used]
    return list(claims_in([n for n in space.notes if n not in space.prepared.notes], skipped))


def column_summaries(subject: Subject) -> Iterator[Block]:
    prepared = subject.run.prepare().prepared
    columns = prepared.columns[:MOST_ROWS]
    header = [msg("Mean"), msg("Standard deviation"), msg("Minimum"), msg("Median"), msg("Maximum")]
    yield Table(
        [msg("Column"), msg("Kind"), msg("Missing"), *header],
        [
            [
                c.name,
                KINDS[c.kind],
                *number_cells([c.missing]),
                *_summary(c, c.values[prepared.rows]),
            ]
            for c in columns
        ],
        msg(
            "The rows that are used, in the original units. Missing values are counted in the "
            "whole table, and the standard deviation divides by n − 1."
        ),
    )
    yield from rows_note(len(prepared.columns))


def _summary(column: Column, values: np.ndarray) -> list[Content]:
    checkpoint()
    known = values[~np.isnan(values)]
    if not (column.holds_numbers and column.is_quantity and len(known) > 1):
        return number_cells(np.full(5, np.nan))
    return number_cells([known.mean(), known.std(ddof=1), *np.percentile(known, [0, 50, 100])])


def spaced(sentences: Sequence[Content]) -> Content:
    """As one paragraph, with a space between one sentence and the next."""
    return tuple(part for sentence in sentences for part in (" ", sentence))[1:]

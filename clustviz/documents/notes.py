"""Remarks that the working of every method shares."""

from collections.abc import Iterator, Sequence

from clustviz.core.document import Content, Marked, Request, Text
from clustviz.core.messages import msg

MOST_COLUMNS = 6  # whose arithmetic is written out
BY_ROUNDING = msg("The computer's rounding error decided it; by hand, either choice is correct.")


def selection_note(request: Request, shown: int, count: int) -> Iterator[Text]:
    """Says that `request.shown` left points out, if it did."""
    if shown == count:
        return
    if request.selected:
        note = msg(
            "Only selected points are shown ({shown} of {count}). Totals include every point.",
            shown=shown,
            count=count,
        )
    elif request.is_handout:
        note = msg(
            "Only the first {shown} of {count} points are shown. Totals include every point.",
            shown=shown,
            count=count,
        )
    else:
        note = msg(
            "Only the first {shown} of {count} points are shown; select points to see others. "
            "Totals include every point.",
            shown=shown,
            count=count,
        )
    yield Text(note, note=True)


def first_in_data(others: Sequence[Content]) -> Text:
    return Text(
        msg(
            "There is a tie with {others}. The one that comes first in the data is chosen.",
            others=[Marked(other) for other in others],
        )
    )


def columns_note(count: int, shown: int = MOST_COLUMNS) -> Iterator[Text]:
    if count > shown:
        note = msg("Only the first {shown} of {n} columns are shown.", shown=shown, n=count)
        yield Text(note, note=True)


def clusters_note(shown: int, count: int) -> Iterator[Text]:
    if shown < count:
        yield Text(msg("Only {shown} of the {n} clusters are shown.", shown=shown, n=count), True)

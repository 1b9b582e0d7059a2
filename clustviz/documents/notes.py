"""Remarks that the working of every method shares."""

from collections.abc import Iterator

from clustviz.core.document import Request, Text
from clustviz.core.messages import msg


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
    else:
        note = msg(
            "Only the first {shown} of {count} points are shown; select points to see others. "
            "Totals include every point.",
            shown=shown,
            count=count,
        )
    yield Text(note, note=True)

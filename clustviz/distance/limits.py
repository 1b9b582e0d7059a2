"""Refusing data that is too large for a method which compares every pair of rows."""

from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import Message, msg
from clustviz.distance.points import MeasuredPoints


def require_at_most(space: MeasuredPoints, limit: int, method: Message) -> None:
    """Refuse at once what would take too much memory or time, and offer a sample."""
    if len(space) > limit:
        raise InputError(
            msg(
                "{method} compares every pair of rows, so it takes at most {limit} rows; "
                "this data has {n}. Use a sample.",
                method=method,
                limit=limit,
                n=len(space),
            ),
            Remedy(msg("Use a sample of {n} rows", n=limit), {"sample": limit}, typed=True),
        )

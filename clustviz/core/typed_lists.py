"""Settings that are lists, which can be typed as text with commas between the items."""

import csv
import io
from collections.abc import Iterable
from typing import Any


class TypedList(tuple[Any, ...]):
    """A parsed value that prints as the text it can be parsed from, for the form to show."""

    def __str__(self) -> str:
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(map(_as_text, self))
        return line.getvalue()


def _as_text(item: Any) -> str:
    if isinstance(item, tuple):
        return ":".join(map(_as_text, item))
    return item if isinstance(item, str) else f"{item:.15g}"


def items_of(value: Any) -> list[Any]:
    """The items of a collection, or of comma-separated text that is quoted as in CSV."""
    if isinstance(value, str):
        return [item.strip() for line in csv.reader(value.splitlines()) for item in line]
    if hasattr(value, "items"):
        return list(value.items())
    return list(value) if isinstance(value, Iterable) else [value]


def split_pairs(items: list[Any]) -> list[Any]:
    """Text such as `income:2` becomes a pair. The name may hold a colon itself."""
    return [i.rsplit(":", 1) if isinstance(i, str) and ":" in i else i for i in items]

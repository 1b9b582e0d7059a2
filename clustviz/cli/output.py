"""Progress, JSON and aligned text for the terminal."""

import json
import sys
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

import numpy as np

from clustviz.core.jobs import Job
from clustviz.core.messages import Message

T = TypeVar("T")

_QUIET_SECONDS = 1.0
_NUMBERS_AT_ONCE = 100_000


def showing_progress(title: Message, work: Callable[[], T]) -> T:
    """Do the work, with a bar on a terminal if it takes long. Ctrl+C cancels it."""
    job = Job()
    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(job.do, work)
        try:
            if wait([future], _QUIET_SECONDS).not_done:
                from tqdm import tqdm

                layout = "{l_bar}{bar}| {elapsed}"
                with tqdm(
                    total=1, desc=str(title), bar_format=layout, leave=False, disable=None
                ) as bar:
                    while wait([future], 0.1).not_done:
                        bar.n = job.progress
                        bar.refresh()
            return future.result()
        finally:
            job.cancel()


def print_json(value: Any) -> None:
    sys.stdout.writelines(_json(value))
    print()


def _json(value: Any) -> Iterator[str]:
    """In pieces: as Python's numbers, a large array would take many times its own memory."""
    if isinstance(value, dict):
        yield "{"
        for index, (key, item) in enumerate(value.items()):
            yield f"{', ' * bool(index)}{_text(str(key))}: "
            yield from _json(item)
        yield "}"
    elif isinstance(value, np.ndarray) and value.size > _NUMBERS_AT_ONCE:
        step = max(1, _NUMBERS_AT_ONCE * len(value) // value.size)
        for start in range(0, len(value), step):
            yield (", " if start else "[") + json.dumps(_plain(value[start : start + step]))[1:-1]
        yield "]"
    else:
        yield _text(value)


def _text(value: Any) -> str:
    """Escaped where the output is not UTF-8, so that no letter is lost."""
    return json.dumps(_plain(value), ensure_ascii=sys.stdout.encoding != "utf-8")


def _plain(value: Any) -> Any:
    """JSON has no NaN or infinity: they become null."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, np.ndarray | np.generic | float):
        array = np.asarray(value)
        if array.dtype.kind == "f":
            array = np.where(np.isfinite(array), array, np.array(None))
        return array.tolist()
    return str(value) if isinstance(value, Message) else value


def print_notes(notes: Iterable[Message | str]) -> None:
    """On standard error, so that standard output stays data."""
    for note in notes:
        print(printable(note), file=sys.stderr)


def print_paragraph(lines: Iterable[object]) -> None:
    """One to a line, and then a blank line."""
    print(*map(printable, lines), "", sep="\n")


def printable(text: object) -> str:
    """Without control characters, so that text from a file cannot control the terminal."""
    return "".join(" " if unicodedata.category(c) == "Cc" else c for c in str(text))


def print_grid(rows: Sequence[Sequence[object]]) -> None:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (c + " " * (width - _width(c)) for c, width in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)

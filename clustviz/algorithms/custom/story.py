"""Records the steps of a user's algorithm as frames, and makes its result from the last one."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from clustviz.algorithms.contract import Outcome, Story
from clustviz.algorithms.custom.checking import CheckedStep
from clustviz.core.arrays import Floats, Ints, frozen
from clustviz.core.errors import InputError
from clustviz.core.messages import msg, plural, verbatim
from clustviz.core.reprs import brief
from clustviz.core.timeline import NOISE, UNASSIGNED, Chapter, Frame, Phase, unassigned
from clustviz.space import Space

MOST_STEPS = 20_000
MOST_BYTES = 500 * 10**6  # of all the steps together

Array = TypeVar("Array", bound=np.ndarray)


@dataclass(frozen=True, eq=False)
class CustomDetail:
    centres: Floats
    links: Ints
    words: tuple[str, ...] = ()  # the clusters' names, if the labels were words
    line: int | None = None  # of the `yield`
    printed: str = ""  # since the step before

    __repr__ = brief


def record(output: Iterable[CheckedStep | str], space: Space) -> Story:
    nothing = CustomDetail(
        np.empty((0, space.prepared.points.shape[1])), np.empty((0, 2), np.int32)
    )
    frame = Frame(unassigned(len(space)), verbatim(""), nothing)
    printed: list[str] = []
    steps = size = 0
    try:
        for step in output:
            if isinstance(step, str):
                print(step, end="", file=sys.stderr)  # the standard output may be JSON
                printed.append(step)
                continue
            before, frame = frame, _next_frame(frame, step, "".join(printed))
            printed.clear()
            steps, size = steps + 1, size + _added_bytes(before, frame)
            _check_limits(steps, size)
            yield _chapter(frame)
    except InputError:
        if printed:  # what was printed just before a failure is what the user most wants to read
            yield _after_printing(frame, printed)
        raise
    if not steps:
        raise InputError(msg("The function ended without yielding a step."))
    if count := int((frame.labels == UNASSIGNED).sum()):
        yield plural(
            "{n} point has no label at the end, so it counts as noise.",
            "{n} points have no label at the end, so they count as noise.",
            n=count,
        )
    return Outcome(np.maximum(frame.labels, NOISE), _fields(frame, space))


def _chapter(frame: Frame[CustomDetail]) -> Chapter:
    line = frame.detail.line
    action = msg("run to line {line:d}", line=line) if line else msg("continue")
    return Chapter.of(Phase("step", action), lambda: frame)


def _after_printing(frame: Frame[CustomDetail], printed: list[str]) -> Chapter:
    detail = replace(frame.detail, line=None, printed="".join(printed))
    message = msg("The code printed some text, and then stopped before its next step.")
    return _chapter(replace(frame, message=message, detail=detail))


def _next_frame(
    before: Frame[CustomDetail], step: CheckedStep, printed: str
) -> Frame[CustomDetail]:
    earlier = before.detail
    detail = CustomDetail(
        _shared(earlier.centres, step.centres),
        earlier.links[:0] if step.links is None else _shared(earlier.links, step.links),
        earlier.words + step.new_words,
        step.line,
        printed,
    )
    labels = _shared(before.labels, step.labels)
    return Frame(labels, verbatim(step.message), detail, step.positions)


def _shared(earlier: Array, new: Array | None) -> Array:
    """An array that a step leaves out or leaves unchanged takes no more memory."""
    return earlier if new is None or np.array_equal(earlier, new) else frozen(new)


def _added_bytes(before: Frame[CustomDetail], after: Frame[CustomDetail]) -> int:
    old, new = (
        (frame.labels, frame.positions, frame.detail.centres, frame.detail.links)
        for frame in (before, after)
    )
    return sum(
        array.nbytes
        for earlier, array in zip(old, new, strict=True)
        if array is not None and (earlier is None or not np.may_share_memory(earlier, array))
    )


def _check_limits(steps: int, size: int) -> None:
    if steps > MOST_STEPS:
        raise InputError(
            msg(
                "The algorithm was stopped after {count} steps. "
                "Look for a loop that never ends, or yield less often.",
                count=MOST_STEPS,
            )
        )
    if size > MOST_BYTES:
        raise InputError(
            msg(
                "The algorithm was stopped because its steps take more than {size} MB. "
                "Look for a loop that never ends, or yield less often.",
                size=MOST_BYTES // 10**6,
            )
        )


def _fields(last: Frame[CustomDetail], space: Space) -> dict[str, Any]:
    """Coordinates are given in the table's units, unless they are not on its columns."""
    prepared, detail = space.prepared, last.detail

    def in_units(points: Floats) -> Floats:
        on_columns = points.shape[1] == prepared.points.shape[1]
        return prepared.to_original(points) if on_columns else points

    fields: dict[str, Any] = {}
    if detail.words:
        fields["names"] = list(detail.words)
    if len(detail.centres):
        fields["centers"] = in_units(detail.centres)
    if last.positions is not None:
        fields["positions"] = prepared.per_row(in_units(last.positions), np.nan)
    return fields

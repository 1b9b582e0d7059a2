"""Turns whatever a user's function yields into arrays of known shapes, or says what is wrong."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from clustviz.algorithms.custom.step import Step
from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.core.timeline import NOISE, UNASSIGNED

_LONGEST_MESSAGE = 1000  # characters
_SPARE_LABELS = 1000  # cluster numbers may run up to the number of points, and this many more
_LARGEST_COORDINATE = 1e100


@dataclass(frozen=True, eq=False)
class CheckedStep:
    """It holds only built-in types and arrays, so it can be sent to another process."""

    line: int | None  # of the `yield`
    message: str
    labels: Ints | None
    new_words: tuple[str, ...]  # the labels that were words, and had not been seen before
    centres: Floats | None
    positions: Floats | None
    links: Ints | None


class StepChecker:
    """Checks the steps of one run. A word keeps its cluster number from step to step."""

    def __init__(self, points: Floats) -> None:
        self._count, self._width = points.shape
        self._words: dict[str, int] = {}

    def check(self, step: object, line: int | None) -> CheckedStep:
        if not isinstance(step, Step):
            raise InputError(
                msg(
                    "Yield a clustviz.Step(...), not a value of type {kind}.",
                    kind=type(step).__name__,
                )
            )
        if isinstance(step.message, np.ndarray | list):
            raise InputError(msg('A Step begins with its sentence: Step("...", labels=labels).'))
        known_words = len(self._words)
        labels = None if step.labels is None else self._labels(step.labels)
        positions = None if step.positions is None else self._positions(step.positions)
        centres = None if step.centers is None else self._centres(step.centers, positions)
        links = None if step.links is None else self._links(step.links)
        message = str(step.message)[:_LONGEST_MESSAGE]
        new_words = tuple(self._words)[known_words:]
        return CheckedStep(line, message, labels, new_words, centres, positions, links)

    def _labels(self, given: Any) -> Ints:
        values = np.asarray(given, dtype=None if isinstance(given, np.ndarray) else object)
        if values.ndim != 1:
            raise InputError(
                msg(
                    "labels must be a flat list with one label for each point, not {found}.",
                    found=f"{type(given).__name__} {values.shape or ''}".strip(),
                )
            )
        if len(values) != self._count:
            raise InputError(
                msg(
                    "labels has length {n}, but there are {count} points.",
                    n=len(values),
                    count=self._count,
                )
            )
        if values.dtype.kind in "biuf":
            numbers = values.astype(float)
        else:
            numbers = self._numbered(values.tolist())
        known, highest = numbers[~np.isnan(numbers)], self._count + _SPARE_LABELS
        if len(bad := known[(known != known.round()) | (known < NOISE) | (known > highest)]):
            raise InputError(
                msg(
                    "{value} cannot be a label. Use whole numbers from 0 to {highest}, or words; "
                    "-1 is noise, and None is a point that has no cluster yet.",
                    value=float(bad[0]),
                    highest=highest,
                )
            )
        return np.where(np.isnan(numbers), UNASSIGNED, numbers).astype(np.int32)

    def _numbered(self, labels: list[Any]) -> Floats:
        """Where any cluster has a word for its name, numbers count as words too."""
        for kind in set(map(type, labels)) - {type(None)}:
            if not issubclass(kind, str | Real | np.bool_):
                raise InputError(
                    msg("A label must be a number or a word, not a {kind}.", kind=kind.__name__)
                )
        numbers: dict[Any, float] = dict.fromkeys(labels, np.nan)
        present = [label for label in numbers if label is not None and label == label]  # not NaN
        clusters = [label for label in present if str(label).lower() not in ("-1", "noise")]
        numbers |= dict.fromkeys(present, NOISE)
        if any(isinstance(label, str) for label in clusters):
            for label in clusters:
                numbers[label] = self._words.setdefault(str(label), len(self._words))
        else:
            numbers |= {label: float(label) for label in clusters}
        return np.array([numbers[label] for label in labels], float)

    def _positions(self, given: Any) -> Floats:
        positions = _as_numbers("positions", given)
        if positions.ndim == 1:
            positions = positions[:, None]
        if positions.shape not in [(self._count, width) for width in (self._width, 1, 2)]:
            raise _wrong_shape("positions", f"({self._count}, {self._width})", positions)
        if not (abs(positions) < _LARGEST_COORDINATE).all():
            raise InputError(msg("positions contains NaN, or a number that is too large to draw."))
        return positions

    def _centres(self, given: Any, positions: Floats | None) -> Floats:
        """A centre may be NaN, as the mean of an empty cluster is. It is not drawn."""
        centres = _as_numbers(
            "centers", list(given.values()) if isinstance(given, Mapping) else given
        )
        if not centres.size or (centres.ndim == 1 and self._width in (1, len(centres))):
            centres = centres.reshape(-1, self._width)
        widths = self._width, self._width if positions is None else positions.shape[1]
        if centres.ndim != 2 or centres.shape[1] not in widths:
            raise _wrong_shape("centers", f"(K, {self._width})", centres)
        return centres

    def _links(self, given: Any) -> Ints:
        links = _as_numbers("links", given)
        if links.shape in ((0,), (2,)):
            links = links.reshape(-1, 2)
        if links.ndim != 2 or links.shape[1] != 2:
            raise _wrong_shape("links", "(m, 2)", links)
        if len(bad := links[(links != links.round()) | (links < 0) | (links >= self._count)]):
            raise InputError(
                msg(
                    "links contains {value}, but the points are numbered from 0 to {last}.",
                    value=float(bad[0]),
                    last=self._count - 1,
                )
            )
        return links.astype(np.int32)


def _as_numbers(name: str, given: Any) -> Floats:
    try:
        return np.array(given, float)
    except (TypeError, ValueError):
        raise InputError(
            msg("{name} must be rows of numbers, all of one length.", name=name)
        ) from None


def _wrong_shape(name: str, expected: str, found: np.ndarray) -> InputError:
    return InputError(
        msg(
            "{name} must have the shape {expected}, not {found}.",
            name=name,
            expected=expected,
            found=str(found.shape),
        )
    )

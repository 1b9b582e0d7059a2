"""A column's raw cells, each distinct one held once, so that it is examined once."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.jobs import checkpoint
from clustviz.data.reading.parse_cell import amount, are_tidy, loses_digits
from clustviz.data.written import as_text, tidy

_BETWEEN_CHECKPOINTS = 10_000


def cancellable(items: Sequence[Any] | np.ndarray) -> Iterator[Any]:
    """The items, with a chance to cancel now and then."""

    def batch(start: int) -> Any:
        checkpoint()
        return items[start : start + _BETWEEN_CHECKPOINTS]

    return chain.from_iterable(map(batch, range(0, len(items), _BETWEEN_CHECKPOINTS)))


def objects(items: Iterable[Any]) -> np.ndarray:
    return np.fromiter(items, object)


@dataclass(frozen=True, eq=False)
class Cells:
    """A row holds a number that its source has parsed, a code into `distinct`, or nothing."""

    numbers: Floats  # NaN in the other rows
    codes: Ints  # -1 in the other rows
    distinct: np.ndarray  # tidy text, dates, and numbers that a float would change

    @classmethod
    def of(cls, parts: Iterable[np.ndarray]) -> Self:
        """From batches of rows, each an array of numbers or of any objects."""
        parts = list(parts)
        if all(map(all_fit_floats, parts)):
            numbers = np.concatenate(parts, dtype=float)
            return cls(numbers, np.broadcast_to(np.int32(-1), len(numbers)), objects([]))
        numbers = np.full(sum(map(len, parts)), np.nan)
        codes = np.full(len(numbers), -1, np.int32)
        others = [objects([""])]  # what each code stands for, before equal ones are merged
        start = 0
        for part in parts:
            checkpoint()
            rows = slice(start, start := start + len(part))
            if all_fit_floats(part):
                numbers[rows] = part
                continue
            next_code = sum(map(len, others))
            if _are_tidy_names(part):
                codes[rows] = np.arange(next_code, next_code + len(part))
                others.append(part)
                continue
            found, distinct = pd.factorize(part.astype(object, copy=False))
            if pd.api.types.infer_dtype(distinct) != "string":
                fits = np.fromiter(map(_fits_a_float, cancellable(distinct)), bool)
                numbers[rows] = np.append(np.where(fits, distinct, np.nan), np.nan)[found]
                found, distinct = np.append(renumbered(~fits), -1)[found], distinct[~fits]
            codes[rows] = np.where(found < 0, -1, found + next_code)
            others.append(objects(map(tidy, cancellable(distinct))))
        merged, distinct = pd.factorize(np.concatenate(others))
        return cls(numbers, (merged - 1).astype(np.int32)[codes.clip(0)], distinct[1:])

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> Any:
        if self.codes[row] >= 0:
            return self.distinct[self.codes[row]]
        return "" if np.isnan(self.numbers[row]) else float(self.numbers[row])

    @property
    def filled(self) -> Flags:
        known = ~np.isnan(self.numbers)
        return known | (self.codes >= 0) if len(self.distinct) else known

    @cached_property
    def counts(self) -> Ints:
        """How many rows hold each distinct cell."""
        return np.bincount(self.codes + 1, minlength=len(self.distinct) + 1)[1:]

    def spread(self, per_distinct: Any, otherwise: Any, dtype: Any = None) -> np.ndarray:
        """One value for each row, from one for each distinct cell."""
        return np.append(np.asarray(per_distinct, dtype), np.array([otherwise], dtype))[self.codes]

    def where(self, test: Callable[[Any], Any]) -> Flags:
        passed = np.fromiter(map(bool, map(test, cancellable(self.distinct))), bool)
        return self.spread(passed, False) if passed.any() else np.zeros(len(self), bool)

    def with_spellings(self, spellings: Sequence[str], value: float) -> "Cells":
        """With this value in each cell that is one of these words or numbers."""
        words = {spelling.casefold() for spelling in spellings}
        numbers = [found.with_point for found in map(amount, spellings) if found]

        def matches(cell: Any) -> bool:
            found = amount(cell) if numbers else None
            if found and not found.is_ambiguous:
                return found.value(found.mark or ".") in numbers
            return as_text(cell).casefold() in words

        rows = self.where(matches) | np.isin(self.numbers, numbers)
        changed = np.where(rows, value, self.numbers), np.where(rows, -1, self.codes)
        return Cells(*changed, self.distinct)._without_unused()

    def taken(self, rows: Flags) -> "Cells":
        if rows.all():
            return self
        return Cells(self.numbers[rows], self.codes[rows], self.distinct)._without_unused()

    def _without_unused(self) -> "Cells":
        used = self.counts > 0
        return Cells(self.numbers, self.spread(renumbered(used), -1, np.int32), self.distinct[used])


def _are_tidy_names(part: np.ndarray) -> bool:
    """Whether they are tidy texts that seldom repeat, so that merging repeats can wait."""
    varied = len(set(part[:200].tolist())) > 100
    return (
        varied
        and pd.api.types.infer_dtype(part, skipna=False) == "string"
        and are_tidy(part.tolist())
    )


def renumbered(kept: Flags) -> Ints:
    """Each item's place among those kept, and -1 for the others."""
    return np.where(kept, np.cumsum(kept) - 1, -1)


def _fits_a_float(cell: Any) -> bool:
    """Infinity is no measurement, and a very long whole number is a code that would be rounded."""
    if isinstance(cell, float):
        return not math.isinf(cell)
    return isinstance(cell, int) and not loses_digits(cell)


def all_fit_floats(part: np.ndarray) -> bool:
    if part.dtype.kind in "iu":
        return _fits_a_float(int(part.min(initial=0))) and _fits_a_float(int(part.max(initial=0)))
    return part.dtype.kind == "f" and not np.isinf(part).any()

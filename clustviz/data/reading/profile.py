"""What a column's heading and values are like, for deciding its role."""

from functools import cached_property

import numpy as np

from clustviz.data.reading import vocabulary as words
from clustviz.data.table import Column

MOST_CLASSES = 100
ENOUGH_ROWS = 10  # in fewer, a pattern may be chance: a textbook's x is often 1, 2, 3
MANY_ROWS = 20


class Profile:
    """A column with the heading that its source gave it, which may be empty."""

    def __init__(self, column: Column, heading: str) -> None:
        self.column, self.heading = column, heading
        self.known = column.values[~np.isnan(column.values)] if column.missing else column.values

    def named(self, names: frozenset[str]) -> bool:
        return words.ends_with(self.heading, names)

    @cached_property
    def is_phrase(self) -> bool:
        """Whether the heading is a question or a phrase, whose last word proves little."""
        tokens = words.tokens(self.heading)
        return len(tokens) > 3 or (len(tokens) > 1 and not words.LINKS.isdisjoint(tokens[:-1]))

    @cached_property
    def whole(self) -> bool:
        parts = (self.known[:100], self.known)
        return self.column.holds_numbers and all((np.rint(part) == part).all() for part in parts)

    @cached_property
    def distinct(self) -> int:
        return len(self.column.levels) or len(np.unique(self.known))

    def within(self, low: float, high: float) -> bool:
        return self.whole and low <= self.known.min() and self.known.max() <= high

    @property
    def unique(self) -> bool:
        return self.distinct >= 0.9 * len(self.known)

    @property
    def varied(self) -> bool:
        """Whether it could name rows, if each name may stand in a few of them."""
        return self.distinct > len(self.known) / 3

    @property
    def dense(self) -> bool:
        """Whether it holds nearly every whole number from its smallest to its largest."""
        return self.whole and self.known.max() <= self.known.min() + 1.25 * (self.distinct - 1)

    @property
    def rising(self) -> bool:
        return bool((self.known[1:] >= self.known[:-1]).all())

    @property
    def groups_rows(self) -> bool:
        countable = self.whole or not self.column.holds_numbers
        return countable and self.distinct <= min(MOST_CLASSES, len(self.known) - 1)

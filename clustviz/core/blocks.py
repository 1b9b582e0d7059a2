"""Array work in blocks that stay in the processor's cache, spread over the cores."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import in_slices

T = TypeVar("T")

_CACHED_VALUES = 50_000


def in_blocks(work: Callable[[slice], T], rows: int, width: int, fewest_rows: int = 1) -> list[T]:
    """Call `work` for each block of an array's rows, and list the results in order."""
    if rows * width <= _CACHED_VALUES:
        return [work(slice(0, rows))]
    height = max(-(-_CACHED_VALUES // width), fewest_rows)
    blocks = [slice(top, top + height) for top in range(0, rows, height)]
    parts = in_slices(
        lambda *span: list(map(work, blocks[slice(*span)])), len(blocks), height * width
    )
    return [result for part in parts for result in part]


def copied(array: np.ndarray) -> Floats:
    """A row-major copy as floats. For a transposed matrix, this is quicker than NumPy's copy."""
    out = np.empty(array.shape)
    target, source = (out.T, array.T) if len(array) < array.shape[1] else (out, array)
    in_blocks(
        lambda rows: np.copyto(target[rows], source[rows], "unsafe"), max(out.shape), min(out.shape)
    )
    return out


def row_major(array: Floats) -> Floats:
    return array if array.flags.c_contiguous else copied(array)


def some_rows(array: Floats) -> Floats:
    """Up to 64 evenly spaced rows, which are enough to estimate a typical value."""
    return array[:: 1 + len(array) // 64]


def evened(items: Ints) -> Ints:
    """First, last, second, and so on. If the work per item falls, slices then get equal work."""
    return np.column_stack([items, items[::-1]]).ravel()[: len(items)]

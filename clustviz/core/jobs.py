"""Long work: it reports progress, can be cancelled, and spreads over the processor's cores."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import TypeVar

T = TypeVar("T")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

# Work is counted in simple operations, roughly a nanosecond each.
_WORTH_A_THREAD = 300_000
_LONGEST_SLICE = 40_000_000

_pool = ThreadPoolExecutor(CORES, thread_name_prefix="clustviz-slice")
_current: ContextVar["Job | None"] = ContextVar("job", default=None)
_span: ContextVar[tuple[float, float]] = ContextVar("span", default=(0.0, 1.0))


class Cancelled(Exception):
    """Unwinds work whose result nobody wants any more."""


class Job:
    """A handle that one thread keeps on the work of another."""

    def __init__(self) -> None:
        self.cancelled = False
        self.progress = 0.0

    def cancel(self) -> None:
        self.cancelled = True

    def do(self, work: Callable[[], T]) -> T:
        """Run `work` here, with its checkpoints reporting to this job."""
        token = _current.set(self)
        try:
            checkpoint()
            return work()
        finally:
            _current.reset(token)


def checkpoint(progress: float | None = None) -> None:
    """Stop here if the job was cancelled, and report the share of this stage that is done."""
    job = _current.get()
    if job is None:
        return
    if job.cancelled:
        raise Cancelled
    if progress is not None:
        start, width = _span.get()
        job.progress = max(job.progress, start + width * progress)


@contextmanager
def stage(start: float, stop: float) -> Iterator[None]:
    """Count the progress reported inside as this part of the whole. Do not yield inside."""
    outer_start, outer_width = _span.get()
    token = _span.set((outer_start + outer_width * start, outer_width * (stop - start)))
    try:
        yield
    finally:
        _span.reset(token)


def in_slices(
    work: Callable[[int, int], T], count: int, cost: float, *, report: bool = False
) -> list[T]:
    """Call `work(start, stop)` over `range(count)` on all cores, and list the results in order.

    `cost` is the work per item. Slices are short, because a kernel cannot notice a cancellation.
    With `report`, this loop is the progress of the current stage.
    """
    total = count * cost
    if total < 2 * _WORTH_A_THREAD:
        checkpoint(0 if report else None)
        return [work(0, count)]
    rounds = 1 + int(total / (_LONGEST_SLICE * CORES))
    slices = max(1, min(count, rounds * CORES, int(total / _WORTH_A_THREAD)))
    spans = list(pairwise(count * edge // slices for edge in range(slices + 1)))
    results: list[T] = []
    for first in range(0, slices, CORES):
        checkpoint(first / slices if report else None)
        mine, *theirs = spans[first : first + CORES]
        futures = [_pool.submit(work, *span) for span in theirs]
        try:
            results.append(work(*mine))
            # A slice that no thread has started is quicker done here, and cannot deadlock.
            for future, span in zip(futures, theirs, strict=True):
                results.append(work(*span) if future.cancel() else future.result())
        except BaseException:
            wait([future for future in futures if not future.cancel()])
            raise
    return results

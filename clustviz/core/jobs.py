"""Long work: it reports progress, can be cancelled, and spreads over the processor's cores."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from typing import TypeVar

T = TypeVar("T")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

# Work is counted in simple operations, roughly a nanosecond each.
_WORTH_A_THREAD = 300_000
_LONGEST_SLICE = 40_000_000
_UNEVEN_SLICES = 4  # for each core, so that none waits long for the others

_pool = ThreadPoolExecutor(CORES, thread_name_prefix="clustviz-slice")
_current: ContextVar["Job | None"] = ContextVar("job", default=None)
_span: ContextVar[tuple[float, float]] = ContextVar("span", default=(0.0, 1.0))


class Cancelled(Exception):
    """Raised at a checkpoint, to stop the work of a job that was cancelled."""


class Job:
    """Lets one thread follow and cancel the work of another."""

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
    """Stop here if the job was cancelled, and report the share of this part that is done."""
    job = _current.get()
    if job is None:
        return
    if job.cancelled:
        raise Cancelled
    if progress is not None:
        start, width = _span.get()
        job.progress = max(job.progress, start + width * progress)


@contextmanager
def progress_between(start: float, stop: float) -> Iterator[None]:
    """Count the progress reported inside as this part of the whole. Do not yield inside."""
    outer_start, outer_width = _span.get()
    token = _span.set((outer_start + outer_width * start, outer_width * (stop - start)))
    try:
        yield
    finally:
        _span.reset(token)


@contextmanager
def equal_part(index: int, count: int) -> Iterator[None]:
    """Count the progress reported inside as one of `count` equal parts of the whole."""
    with progress_between(index / count, (index + 1) / count):
        checkpoint(0)
        yield


def with_progress(count: int) -> Iterator[int]:
    """Like `range(count)` in a `for` loop, with each round an equal part of the progress.

    Do not yield inside the loop.
    """
    for index in range(count):
        with equal_part(index, count):
            yield index


def in_slices(
    work: Callable[[int, int], T],
    count: int,
    cost: float,
    *,
    report: bool = False,
    uneven: bool = False,
) -> list[T]:
    """Call `work(start, stop)` over `range(count)` on all cores, and list the results in order.

    `cost` is the work per item. Slices are short, because a kernel cannot notice a cancellation.
    With `report`, this loop is the progress of the current part. Where items differ much in
    their work, `uneven` makes more slices.
    """
    total = count * cost
    if total < 2 * _WORTH_A_THREAD:
        checkpoint(0 if report else None)
        return [work(0, count)]
    each = max(1 + total // (_LONGEST_SLICE * CORES), _UNEVEN_SLICES if uneven else 1)
    slices = int(max(1, min(count, each * CORES, total // _WORTH_A_THREAD)))

    def work_on_slice(index: int) -> T:
        checkpoint(index / slices if report else None)
        return work(count * index // slices, count * (index + 1) // slices)

    return in_threads(work_on_slice, slices, CORES)


def in_threads(work: Callable[[int], T], count: int, threads: int) -> list[T]:
    """`work(0)`, `work(1)` and so on, shared between this thread and others."""
    waiting = deque(range(count))
    results: dict[int, T] = {}

    def work_through() -> None:
        try:
            while (index := _next_of(waiting)) is not None:
                results[index] = work(index)
        finally:
            waiting.clear()  # after a failure, the others stop too

    others = range(min(count, threads, CORES) - 1)
    futures = [_pool.submit(copy_context().run, work_through) for _ in others]
    try:
        work_through()
    finally:
        # Waiting for one that has not started could deadlock.
        started = [future for future in futures if not future.cancel()]
        wait(started)
    for future in started:
        future.result()
    return [results[index] for index in range(count)]


def _next_of(waiting: deque[T]) -> T | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None

"""Loops that are written once, and either run by Python or compiled whole.

Usually Python runs the loop, so that its steps can use all cores and be cancelled. But in thousands
of runs on small data, the Python between the steps would take most of the time. There, the whole
loop becomes one kernel. That takes seconds to compile, so a single run never waits for it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, cast

from clustviz.core import jobs
from clustviz.core.jit.kernel import F, Kernel

_many_runs = ContextVar("many runs", default=False)


@contextmanager
def many_runs() -> Iterator[None]:
    """Inside, each loop over small data is compiled."""
    token = _many_runs.set(True)
    try:
        yield
    finally:
        _many_runs.reset(token)


class _Step(Kernel):
    """Python calls `in_python`, and a compiled loop calls the compiled `function`."""

    def __init__(self, function: Callable[..., Any], in_python: Callable[..., Any]) -> None:
        super().__init__(function, inline=True, allocate=True)
        self._in_python = in_python

    def __call__(self, *arguments: Any) -> Any:
        return self._in_python(*arguments)


class _Loop(Kernel):
    def __init__(self, function: Callable[..., Any], is_small: Callable[..., bool]) -> None:
        super().__init__(function, allocate=True)
        self._is_small = is_small

    def __call__(self, *arguments: Any) -> Any:
        jobs.checkpoint()
        if _many_runs.get() and self._is_small(*arguments):
            return super().__call__(*arguments)
        return self.function(*arguments)


def loop(is_small: Callable[..., bool]) -> Callable[[F], F]:
    """`is_small` says whether the arguments make it so short that it need not be cancelled."""
    return cast(Callable[[F], F], partial(_Loop, is_small=is_small))


def step(function: F) -> F:
    """A part of a loop. It is compiled when the loop is."""
    return cast(F, _Step(function, function))


def when_compiled(substitute: Callable[..., Any]) -> Callable[[F], F]:
    """A step that needs Python, for its threads perhaps. A compiled loop calls `substitute`."""
    plain = substitute.function if isinstance(substitute, Kernel) else substitute
    return cast(Callable[[F], F], partial(_Step, plain))


def _no_checkpoint(progress: float) -> None:
    """A compiled loop ends too soon to need one."""


def _without_progress(count: int) -> Iterable[int]:
    return range(count)


checkpoint = when_compiled(_no_checkpoint)(jobs.checkpoint)
with_progress = when_compiled(_without_progress)(jobs.with_progress)

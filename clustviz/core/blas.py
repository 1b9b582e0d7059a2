"""Keeping matrix work off BLAS's own threads.

They cannot be cancelled, and gain nothing on small or thin matrices. They spin afterwards, on the
cores that our own threads need, and on a busy machine they wait for each other thousands of times.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cache

from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

_SMALL = 1000  # rows and columns

_controller = cache(ThreadpoolController)
# The limit is global, so the first user sets it and the last one lifts it.
_counting, _limit, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def one_thread() -> Iterator[None]:
    """BLAS leaves each product to the thread that asks for it."""
    global _users
    with _counting:
        if not _users:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _users += 1
    try:
        yield
    finally:
        with _counting:
            _users -= 1
            if not _users:
                _limit.close()


def factorising(size: int) -> AbstractContextManager[None]:
    """For factorising matrices whose shorter side has this size."""
    return one_thread() if size <= _SMALL else nullcontext()

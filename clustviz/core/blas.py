"""Stopping BLAS, the library behind NumPy's matrix products, from using its own threads.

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
_limiting = threading.Lock()  # the limit is global, and only the thread that set it can lift it


@contextmanager
def one_thread() -> Iterator[None]:
    """BLAS works only on the thread that calls it. A second caller shares the first's limit."""
    with ExitStack() as stack:
        if _limiting.acquire(blocking=False):
            stack.callback(_limiting.release)
            stack.enter_context(_controller().limit(limits=1, user_api="blas"))
        yield


def factorising(size: int) -> AbstractContextManager[None]:
    """One thread for factorising a small matrix. `size` is the length of its shorter side."""
    return one_thread() if size <= _SMALL else nullcontext()

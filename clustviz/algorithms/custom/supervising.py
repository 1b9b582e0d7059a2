"""Runs a user's code where it can be stopped: a file in a process, and a function in a thread.

Each runner yields the checked steps, and as text whatever the code prints.
"""

import ctypes
import pickle
import subprocess
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from queue import Empty, Full, Queue
from typing import Any

from clustviz.algorithms.custom.calling import Arguments, Function, checked_steps
from clustviz.algorithms.custom.checking import CheckedStep
from clustviz.algorithms.custom.child import Finished, SpaceQuery
from clustviz.algorithms.custom.importing import SourceFile
from clustviz.core.errors import InputError
from clustviz.core.jobs import Cancelled, checkpoint
from clustviz.core.messages import msg
from clustviz.core.processes import start_module
from clustviz.space import Space

MOST_MEMORY = 2 * 10**9  # bytes that the user's code may take

_POLL_SECONDS = 0.02
_MEMORY_CHECK_SECONDS = 0.1

Output = Generator[CheckedStep | str, None, None]
Child = subprocess.Popen[bytes]

_idle_children: ContextVar[list[Child] | None] = ContextVar("idle children", default=None)


@contextmanager
def reusing_processes() -> Iterator[None]:
    """For many runs in a row: a run of a file that ends well leaves its process to the next."""
    idle: list[Child] = []
    token = _idle_children.set(idle)
    try:
        yield
    finally:
        _idle_children.reset(token)
        for child in idle:
            _end(child)


def run_file(file: SourceFile, arguments: Arguments, space: Space) -> Output:
    idle, pipe = _idle_children.get(), subprocess.PIPE
    child = idle.pop() if idle else start_module(__package__, stdin=pipe, stdout=pipe)
    try:
        with closing(_watched(_replies(child, file, arguments), _memory_guard(child.pid))) as sent:
            for value in sent:
                match value:
                    case Finished():
                        if value.is_idle and idle is not None:
                            idle.append(child)
                        return
                    case InputError():
                        raise value
                    case SpaceQuery():
                        _send(child, _answer(space, value))
                    case _:
                        yield value
    finally:
        if child not in (idle or ()):
            _end(child)
    raise InputError(
        msg(
            "Python ended in the middle of the algorithm (exit code {code:d}).",
            code=child.returncode,
        )
    )


def run_function(function: Function, filename: str, arguments: Arguments, space: Space) -> Output:
    """In a script or a notebook it is called directly, so that Ctrl+C and debuggers work."""
    steps = checked_steps(function, filename, arguments, space)
    if threading.current_thread() is threading.main_thread():
        yield from steps
    else:
        yield from _watched(steps, _memory_guard(None), interrupt=True)


def _end(child: Child) -> None:
    import psutil

    for process in _with_descendants(child.pid):
        with suppress(psutil.Error):
            process.kill()
    child.wait()
    for pipe in filter(None, (child.stdin, child.stdout)):
        with suppress(OSError):
            pipe.close()


def _with_descendants(pid: int) -> list[Any]:
    """On Windows, a virtual environment's Python is a launcher that starts the real one."""
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    return []


def _send(child: Child, value: object) -> None:
    assert child.stdin
    with suppress(OSError, ValueError):  # the child has ended, which the reader reports
        child.stdin.write(pickle.dumps(value))
        child.stdin.flush()


def _replies(child: Child, file: SourceFile, arguments: Arguments) -> Iterator[Any]:
    """Ask for a run, and read to its end and no further, since another run may follow."""
    assert child.stdout
    _send(child, (file, arguments))  # this waits for the child to start
    with suppress(EOFError, pickle.UnpicklingError):
        while not isinstance(value := pickle.load(child.stdout), Finished):
            yield value
        yield value


def _answer(space: Space, query: SpaceQuery) -> object:
    """An exception is an answer too: the child raises it on the line that asked."""
    try:
        return getattr(space, query.method)(*query.arguments)
    except Cancelled:
        raise
    except InputError as error:
        return error
    except Exception as error:
        return ValueError(f"space.{query.method}: {error}")


def _memory_guard(pid: int | None) -> Callable[[], None]:
    """A check that fails once the process, or else this one, has grown by too much."""
    import psutil

    before = 0 if pid else psutil.Process().memory_info().rss
    allowed = min(MOST_MEMORY, psutil.virtual_memory().total // 3)

    def check() -> None:
        with suppress(psutil.Error):  # it has just ended
            processes = _with_descendants(pid) if pid else [psutil.Process()]
            if sum(process.memory_info().rss for process in processes) - before > allowed:
                raise InputError(
                    msg(
                        "The algorithm was stopped because it used more than {size} MB of memory. "
                        "Look for a loop that never ends, or use fewer rows.",
                        size=allowed // 10**6,
                    )
                )

    return check


def _watched(
    source: Iterator[Any], check: Callable[[], None], interrupt: bool = False
) -> Generator[Any, None, None]:
    """The values of an iterator that may block for ever, read by a thread that nobody waits for."""
    queue: Queue[tuple[Any, BaseException | None]] = Queue(maxsize=2)
    abandoned = threading.Event()

    def offer(value: Any, ending: BaseException | None = None) -> None:
        while not abandoned.is_set():
            with suppress(Full):
                queue.put((value, ending), timeout=_POLL_SECONDS)
                return

    def read() -> None:
        with suppress(SystemExit):
            try:
                while not abandoned.is_set():
                    offer(next(source))
            except BaseException as ending:
                offer(None, ending)

    thread = threading.Thread(target=read, name="clustviz-custom", daemon=True)
    thread.start()
    checked_at = time.monotonic()
    try:
        while True:
            checkpoint()
            if time.monotonic() - checked_at > _MEMORY_CHECK_SECONDS:
                check()
                checked_at = time.monotonic()
            try:
                value, ending = queue.get(timeout=_POLL_SECONDS)
            except Empty:
                continue
            if isinstance(ending, StopIteration):
                return
            if ending:
                raise ending
            yield value
    finally:
        abandoned.set()
        if interrupt and thread.is_alive():
            _interrupt(thread)


def _interrupt(thread: threading.Thread) -> None:
    """Raise SystemExit in the thread, which ends even a loop that never yields."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
    )

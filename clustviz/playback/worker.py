"""Work off the GUI thread. The thread holds no Qt object; a timer collects its result."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, ClassVar, NamedTuple, TypeVar
from weakref import WeakSet

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from clustviz.core.errors import InputError
from clustviz.core.jobs import Job
from clustviz.core.messages import msg

T = TypeVar("T")

_FIRST_POLL_MS, _SLOWEST_POLL_MS = 1, 30


class _Thread:
    """The part of a Worker that can outlast it, because a job stops only at a checkpoint."""

    closed: ClassVar[WeakSet["_Thread"]] = WeakSet()

    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(1, thread_name_prefix="clustviz-worker")
        self.job = Job()  # the latest

    def start(self, work: Callable[[], T]) -> Future[T]:
        self.job = Job()
        return self._executor.submit(self._do, self.job, work)

    def close(self, *, wait: bool = False) -> None:
        self.job.cancel()
        self._executor.shutdown(wait=wait, cancel_futures=True)
        self.closed.add(self)

    def _do(self, job: Job, work: Callable[[], T]) -> T:
        """As a method, it keeps this thread in `closed` until the job has stopped."""
        return job.do(work)


class _Task(NamedTuple):
    future: Future[Any]
    done: Callable[[Any], object]
    failed: Callable[[InputError], object]


class Worker(QObject):
    """One piece of work at a time: starting another cancels it, and its result is never read."""

    progressed = Signal(float)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        thread = self._thread = _Thread()
        self.destroyed.connect(lambda: thread.close())
        self._task: _Task | None = None
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._task is not None

    def start(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object],
    ) -> None:
        """`done` or `failed` is called later, on the GUI thread."""
        if self._thread in _Thread.closed:  # its owner's timers run until the owner is deleted
            return
        self.cancel()
        self._task = _Task(self._thread.start(work), done, failed)
        self._timer.start(_FIRST_POLL_MS)

    def cancel(self) -> None:
        self._thread.job.cancel()
        self._task = None
        self._timer.stop()

    def finish(self) -> None:
        """Wait for the work, where dropping it would lose something."""
        while self._task:
            self._task.future.exception()
            self._poll()

    def wait(self, seconds: float) -> None:
        """Like `finish`, but for no longer than this."""
        if self._task:
            wait([self._task.future], seconds)
            self._poll()

    def close(self) -> None:
        """Cancel the work and end the thread, as deleting the worker also does."""
        self.cancel()
        self._thread.close()

    def _poll(self) -> None:
        task = self._task
        if task is None:
            return
        if not task.future.done():
            self._timer.start(min(self._timer.interval() + 1, _SLOWEST_POLL_MS))
            self.progressed.emit(self._thread.job.progress)
            return
        self._task = None
        match task.future.exception():
            case None:
                task.done(task.future.result())
            case InputError() as refusal:
                task.failed(refusal)
            case MemoryError():
                task.failed(InputError(msg("There is not enough memory for this.")))
            case BaseException() as fault:
                task.failed(InputError(msg("This failed unexpectedly: {fault}", fault=repr(fault))))
                raise fault


def close_workers(owner: QObject) -> None:
    """For an owner that is no longer wanted, but will only be deleted later."""
    for worker in owner.findChildren(Worker):
        worker.close()


def wait_for_closed_workers() -> None:
    """Also for those that were deleted long ago, in the middle of a compilation for example."""
    for thread in list(_Thread.closed):
        thread.close(wait=True)

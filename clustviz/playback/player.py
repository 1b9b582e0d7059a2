"""Computes a run in the background and moves through its frames."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.timeline import Phase, Timeline
from clustviz.data.table import Table
from clustviz.playback import pace
from clustviz.playback.state import PlayerState
from clustviz.playback.worker import Worker, close_workers
from clustviz.scene.projection import Projection, project
from clustviz.scene.run import Run, space_for
from clustviz.scene.setup import Setup

_PATIENCE = 0.25  # seconds for which a run may finish before it is given up for a newer one
_FRAME_SECONDS = 1 / 60

Bookmark = Callable[[Timeline], int]


class Request(NamedTuple):
    table: Table
    setup: Setup
    axes: tuple[str, str] | None


class Player(QObject):
    """Moves that are asked for while the run computes are made as soon as it is ready."""

    frameChanged = Signal(object)  # a Moment
    progressed = Signal(float)
    stateChanged = Signal()  # busy, playing or the size of a step changed

    def __init__(self, parent: QObject, request: Request) -> None:
        super().__init__(parent)
        self.state = PlayerState(Run(request.table, request.setup))
        self.worker = Worker(self)
        # A thread of its own: points must show even while a cancelled run is still compiling.
        self._layouts = Worker(self)
        for worker in (self.worker, self._layouts):
            worker.progressed.connect(self._while_waiting)
            worker.progressed.connect(self.progressed)
        self.speed = 1.0
        self.playing = False
        self.fine = False
        self.step_ends: Ints = np.zeros(1, int)  # the frames that Step rests on
        self._latest: Request | None = None
        self._computing: Request | None = None
        self._draft = self.state  # what there is so far of the run being computed
        self._started = 0.0
        self._bookmark: Bookmark = lambda timeline: 0
        self._queued: list[Callable[[], None]] = []
        self._shown_at = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def busy(self) -> bool:
        return self._computing is not None or self._latest is None

    @property
    def is_slow(self) -> bool:
        """Whether the run has been computing for long enough to be noticed."""
        return self._computing is not None and time.monotonic() - self._started > _PATIENCE

    @property
    def position(self) -> int:
        """How many steps have been taken."""
        return int(np.searchsorted(self.step_ends, self.state.index, side="right")) - 1

    def coming(self) -> list[Phase]:
        """The phases that the next Step goes through."""
        if self.state.frame is None or self.state.is_last:
            return []
        timeline = self.state.run.timeline
        ends = self.state.index + 1, int(self.step_ends[self.position + 1])
        return list(dict.fromkeys(map(timeline.phase, ends)))

    def load(self, request: Request, at: int | None = None) -> None:
        """Show another run: at this index, from the end if negative, or else at the same stage."""
        if at is not None:
            self._queued.clear()
            self._bookmark = lambda timeline: int(np.clip(at, -len(timeline), len(timeline) - 1))
        elif request == self._latest:
            return
        if self._latest is None or request.setup.algorithm is not self._latest.setup.algorithm:
            self.fine = request.setup.algorithm.fine_by_default
        self._latest = request
        # During a drag, cancelling every run for the next would leave nothing to draw. One that is
        # under way hands over when it ends, or once it has proved slow and shown its points.
        if self._computing is None:
            self._begin()

    def step(self, count: int = 1, *, fine: bool = False) -> None:
        if self.busy:
            self._queued.append(partial(self.step, count, fine=fine))
        elif fine:
            self.seek(max(0, self.state.index + count))
        else:
            between = self.step_ends[self.position] != self.state.index
            self.go_to(self.position + count + (between and count < 0))

    def go_to(self, position: int) -> None:
        self.seek(int(self.step_ends[np.clip(position, 0, len(self.step_ends) - 1)]))

    def seek(self, index: int) -> None:
        """To a frame, counted from the end if negative."""
        if self.busy:
            self._queued.append(partial(self.seek, index))
        elif self.state.frame:
            length = len(self.state.run.timeline)
            index = min(index, length - 1) % length
            if index != self.state.index:
                self._show(self.state, index)

    def set_fine(self, fine: bool) -> None:
        self.fine = fine
        self._find_step_ends(self.state)
        self.stateChanged.emit()

    def set_playing(self, playing: bool) -> None:
        self.playing = playing and (self.busy or self.state.frame is not None)
        self._timer.stop()
        if self.playing and not self.busy:
            if self.state.is_last:
                self.seek(0)
            else:
                self.step()
        self.stateChanged.emit()

    def close(self) -> None:
        self._timer.stop()
        close_workers(self)

    def _begin(self) -> None:
        request = self._computing = self._latest
        assert request is not None
        self._started = time.monotonic()
        self._timer.stop()
        shown = self.state.run
        if shown.outcome is not None and (shown.table, shown.setup) == request[:2]:
            run = shown
        else:
            run = Run(request.table, request.setup, earlier=shown)
        self._draft = PlayerState(run)
        self.worker.cancel()
        self._layouts.start(partial(_lay_out, run, request.axes), self._compute, self._end)
        self.stateChanged.emit()

    def _compute(self, projection: Projection | None) -> None:
        run = self._draft.run
        self._draft = PlayerState(run, projection)
        self.worker.start(run.compute, lambda _: self._end(), self._end)

    def _while_waiting(self) -> None:
        """A slow run shows its points in grey; a quick one replaces the last without a flicker."""
        slow = self.is_slow
        unseen = self._draft.projection and self.state is not self._draft
        other_data = self._draft.run.table.identity is not self.state.run.table.identity
        if unseen and (slow or other_data or not self.state.projection):
            self._show(self._draft)
        if slow and self._computing != self._latest:
            self._begin()

    def _end(self, error: InputError | None = None) -> None:
        outdated = self._computing != self._latest
        self._computing = None
        if error:
            self.playing = False
            self._show(replace(self._draft, error=error))
        else:
            timeline = self._draft.run.timeline
            self._find_step_ends(self._draft)
            self._show(
                self._draft, self._bookmark(timeline) % len(timeline), keep_bookmark=outdated
            )
        if outdated:
            self._begin()
            return
        queued, self._queued = self._queued, []
        for move in queued:
            move()
        self.stateChanged.emit()

    def _find_step_ends(self, state: PlayerState) -> None:
        if state.run.outcome is not None:
            timeline = state.run.timeline
            self.step_ends = np.arange(len(timeline)) if self.fine else timeline.step_ends()

    def _show(
        self, state: PlayerState, index: int | None = None, keep_bookmark: bool = False
    ) -> None:
        if index is None:
            self.step_ends = np.zeros(1, int)
        else:
            state = replace(state, frame=state.run.timeline[index], index=index)
            if not keep_bookmark:
                self._bookmark = _same_stage(state)
        self.state, self._shown_at = state, time.monotonic()
        self.playing &= not state.is_last
        if self.playing and state.frame:
            seconds = pace.dwell(self.position, len(self.step_ends) - 1) / self.speed
            self._timer.start(round(1000 * max(seconds, _FRAME_SECONDS)))
        self.frameChanged.emit(state)

    def _tick(self) -> None:
        if self.playing:
            seconds = (time.monotonic() - self._shown_at) * self.speed
            self.go_to(pace.advance(self.position, len(self.step_ends) - 1, seconds))


def _lay_out(run: Run, axes: tuple[str, str] | None) -> Projection | None:
    """Where the settings do not fit the data, `compute` says why; the points are still shown."""
    for space in (run.prepare, lambda: space_for(run.table, Setup())):
        with suppress(InputError):
            return project(space(), axes)
    return None


def _same_stage(state: PlayerState) -> Bookmark:
    """Finds in another run the frame like this one, such as the second update or the end."""

    def find(timeline: Timeline) -> int:
        if state.is_last:
            return -1
        name = state.phase.name
        alike = timeline.frames_of(name)
        ordinal = int(np.searchsorted(state.run.timeline.frames_of(name), state.index))
        return int(alike[min(ordinal, len(alike) - 1)]) if len(alike) else 0

    return find

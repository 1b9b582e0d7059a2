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
from clustviz.core.messages import msg
from clustviz.core.timeline import READY, Phase
from clustviz.data.table import Table
from clustviz.playback import pace
from clustviz.playback.bookmarks import at_index, same_stage, the_end
from clustviz.playback.state import PlayerState
from clustviz.playback.worker import Worker, close_workers
from clustviz.scene.projection import AxesChoice, Projection, project_for
from clustviz.scene.run import Run, space_for
from clustviz.scene.setup import Setup

STOPPED = msg("You stopped the run before it finished.")

_QUICK_SECONDS = 0.25  # a run that ends within this time replaces the last one without a flicker
_PYTHON_START_SECONDS = 0.5  # a user's file needs a new process before its first step
_UPDATE_SECONDS = 0.1  # how often the new frames of a slower run are taken in
_FRAME_SECONDS = 1 / 60


class Request(NamedTuple):
    table: Table
    setup: Setup
    axes: AxesChoice


class Player(QObject):
    """A slow run can be played while it computes. A move waits until its frame has been made."""

    frameChanged = Signal(object)  # a PlayerState
    progressed = Signal(float)
    stateChanged = Signal()  # busy, playing, or the number or size of the steps changed

    def __init__(self, parent: QObject, request: Request) -> None:
        super().__init__(parent)
        self.state = PlayerState(Run(request.table, request.setup))
        self.worker = Worker(self)
        # A thread of its own: points must show even while a cancelled run is still compiling.
        self._projector = Worker(self)
        for worker in (self.worker, self._projector):
            worker.progressed.connect(self._while_computing)
            worker.progressed.connect(self.progressed)
        self.speed = 1.0
        self.playing = False
        self.fine = False  # whether Step stops at every frame
        self.step_ends: Ints = np.zeros(1, int)  # the frames that Step stops at
        self._requested: Request | None = None
        self._computing: Request | None = None
        self._incoming = self.state  # the run being computed, with its projection once it has one
        self._bookmark = at_index(0)
        self._waiting_moves: list[Callable[[], None]] = []
        self._started_at = self._updated_at = self._shown_at = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._play_on)

    @property
    def busy(self) -> bool:
        return self._computing is not None or self._requested is None

    @property
    def is_slow(self) -> bool:
        """Whether the run has been computing for long enough to be noticed."""
        if self._computing is None:
            return False
        start_up = _PYTHON_START_SECONDS if self._computing.setup.custom else 0
        return time.monotonic() - self._started_at > _QUICK_SECONDS + start_up

    @property
    def is_at_end(self) -> bool:
        """Whether it shows the result, or will do so once there is one."""
        return self._bookmark is the_end

    @property
    def position(self) -> int:
        """How many steps have been taken."""
        return int(np.searchsorted(self.step_ends, self.state.index, side="right")) - 1

    @property
    def _is_live(self) -> bool:
        """Whether the frames on screen are those of the run that is being computed."""
        return self.busy and self.state.is_partial and self.state.run is self._incoming.run

    @property
    def _has_next_step(self) -> bool:
        return self.position + 1 < len(self.step_ends)

    def coming(self) -> list[Phase]:
        """The phases that the next Step goes through."""
        if not self._has_next_step:
            return []
        ends = self.state.index + 1, int(self.step_ends[self.position + 1])
        return list(dict.fromkeys(map(self.state.run.timeline.phase, ends)))

    def load(self, request: Request, at: int | None = None) -> None:
        """Show another run: at this index, from the end if negative, or else at the same stage."""
        if at is not None:
            self._waiting_moves.clear()
            self._bookmark = at_index(at)
        elif request == self._requested:
            return
        algorithm = request.setup.algorithm
        if self._requested is None or algorithm is not self._requested.setup.algorithm:
            self.fine = algorithm.fine_by_default
        self._requested = request
        # During a drag, cancelling every run for the next would leave nothing to draw. So a run
        # that is under way is replaced only when it ends, or once it has proved to be slow.
        if self._computing is None:
            self._begin()

    def stop(self) -> None:
        """Cancel the computation, and keep the frames that there are."""
        if self._computing is not None:
            self.worker.cancel()
            self._projector.cancel()
            self._end(InputError(STOPPED))

    def run_again(self) -> None:
        """Compute a run that was stopped once more."""
        if not self.busy:
            self._begin()

    def step(self, count: int = 1, *, fine: bool = False) -> None:
        if self.busy and not (self._is_live and (count < 0 or self._has_next_step)):
            self._waiting_moves.append(partial(self.step, count, fine=fine))
        elif fine:
            self.seek(max(0, self.state.index + count))
        else:
            between_steps = self.step_ends[self.position] != self.state.index
            self.go_to(self.position + count + (between_steps and count < 0))

    def go_to(self, position: int) -> None:
        self.seek(int(self.step_ends[np.clip(position, 0, len(self.step_ends) - 1)]))

    def seek(self, index: int) -> None:
        """Go to a frame, counted from the end if negative. The end of a live run is followed."""
        if self.busy and not self._is_live:
            self._waiting_moves.append(partial(self.seek, index))
        elif self.state.frame:
            self._waiting_moves.clear()
            bookmark = at_index(index)
            if (found := bookmark(self.state.run.timeline)) != self.state.index:
                self._show_frame(self.state, found)
            self._bookmark = bookmark if self.busy and found != index else same_stage(self.state)

    def set_fine(self, fine: bool) -> None:
        self.fine = fine
        if self.state.frame:
            self._find_step_ends(self.state)
        self.stateChanged.emit()

    def set_playing(self, playing: bool) -> None:
        self.playing = playing and (self.busy or self.state.frame is not None)
        self._timer.stop()
        if self.playing and not self.busy and self.state.is_last:
            self.seek(0)
        elif self.playing and self._has_next_step and (self._is_live or not self.busy):
            self.step()
        self.stateChanged.emit()

    def close(self) -> None:
        self._timer.stop()
        close_workers(self)

    def _begin(self) -> None:
        request = self._computing = self._requested
        assert request is not None
        self._started_at = time.monotonic()
        self._timer.stop()
        run = self.state.run
        if run.outcome is None or (run.table, run.setup) != (request.table, request.setup):
            run = Run(request.table, request.setup, earlier=run)
        self._incoming = PlayerState(run)
        self.worker.cancel()
        self._projector.start(partial(_project, run, request.axes), self._compute, self._end)
        self.stateChanged.emit()

    def _compute(self, projection: Projection | None) -> None:
        run = self._incoming.run
        self._incoming = PlayerState(run, projection)
        self.worker.start(run.compute, lambda _: self._end(), self._end)

    def _while_computing(self) -> None:
        """A slow run shows its frames so far, or its points in grey until it has a frame."""
        incoming, shown, slow = self._incoming, self.state, self.is_slow
        outdated = self._computing != self._requested
        other_data = incoming.run.table.identity is not shown.run.table.identity
        points_are_due = slow or other_data or not shown.projection
        if slow and not outdated and incoming.projection and len(incoming.run.timeline):
            self._take_new_frames()
        elif incoming.projection and points_are_due and shown is not incoming and not self._is_live:
            self._show(incoming)
        if slow and outdated:
            self._begin()

    def _take_new_frames(self) -> None:
        if time.monotonic() - self._updated_at < _UPDATE_SECONDS:
            return
        state = replace(self._incoming, is_partial=True)
        self._find_step_ends(state)
        index = self._bookmark(state.run.timeline)
        if not self._is_live or index != self.state.index:
            self._show_frame(state, index)
        self._make_waiting_moves()
        if self.playing and not self._timer.isActive() and self._has_next_step:
            self.step()  # Auto had caught up with the computation
        self._updated_at = time.monotonic()
        self.stateChanged.emit()

    def _end(self, error: InputError | None = None) -> None:
        outdated = self._computing != self._requested
        self._computing = None
        state, timeline = replace(self._incoming, error=error), self._incoming.run.timeline
        self.playing &= error is None
        if error and (not len(timeline) or timeline.phase(-1) is READY):
            self._show(state)
        else:
            self._find_step_ends(state)
            index = self._bookmark(timeline)
            state = replace(state, frame=timeline[index], index=index)
            if not (error or outdated):  # after those, the next run goes to the earlier place
                self._bookmark = same_stage(state)
            self._show(state)
        if outdated:
            self._begin()
        else:
            self._make_waiting_moves()
            self.stateChanged.emit()

    def _make_waiting_moves(self) -> None:
        moves, self._waiting_moves = self._waiting_moves, []
        for move in moves:
            move()  # it joins the new queue if it has to wait longer

    def _find_step_ends(self, state: PlayerState) -> None:
        timeline = state.run.timeline
        self.step_ends = (
            np.arange(len(timeline)) if self.fine else timeline.step_ends(not state.is_partial)
        )

    def _show_frame(self, state: PlayerState, index: int) -> None:
        self._show(replace(state, frame=state.run.timeline[index], index=index))

    def _show(self, state: PlayerState) -> None:
        if state.frame is None:
            self.step_ends = np.zeros(1, int)
        self.state, self._shown_at = state, time.monotonic()
        self.playing &= not state.is_last
        if self.playing and state.frame:
            seconds = pace.dwell(self.position, len(self.step_ends) - 1) / self.speed
            self._timer.start(round(1000 * max(seconds, _FRAME_SECONDS)))
        self.frameChanged.emit(state)

    def _play_on(self) -> None:
        if self.playing and self._has_next_step:
            seconds = (time.monotonic() - self._shown_at) * self.speed
            self.go_to(pace.advance(self.position, len(self.step_ends) - 1, seconds))


def _project(run: Run, axes: AxesChoice) -> Projection | None:
    """Where the settings do not fit the data, `compute` says why; the points are still shown."""
    for space in (run.prepare, lambda: space_for(run.table, Setup())):
        with suppress(InputError):
            return project_for(run.setup, space(), axes)
    return None

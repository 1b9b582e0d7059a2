"""A page that judges the clusters on the canvas, in the background and only while on show."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import UNASSIGNED
from clustviz.playback.state import PlayerState
from clustviz.space import Space
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.latest_worker import LatestWorker
from clustviz.ui.kit.widgets import label
from clustviz.ui.state.workspace import Workspace

T = TypeVar("T")

_PATIENCE = 0.6  # seconds for which an outdated verdict may stay on show


def labels_of(state: PlayerState) -> Ints:
    assert state.frame is not None
    return state.frame.labels


def unfinished(labels: Ints) -> list[Message]:
    waiting = np.count_nonzero(labels == UNASSIGNED)
    note = msg(
        "Points that are not in a cluster yet are not counted ({n} of {all}).",
        n=waiting,
        all=len(labels),
    )
    return [note] if waiting else []


class FramePage(QWidget, Generic[T]):
    """Subclasses lay out `content`, and override `judge` and `present`."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.content, self.notice = QWidget(), label(style="note")
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.notice)
        self._stack.addWidget(self.content)
        self._worker = LatestWorker(self, _PATIENCE)
        self._worker.progressed.connect(self._while_waiting)

    @staticmethod
    def judge(space: Space, labels: Ints) -> T:
        """Runs on another thread. An InputError says why there is nothing to show."""
        raise NotImplementedError

    def present(self, state: PlayerState, verdict: T) -> None:
        raise NotImplementedError

    def refresh(self, state: PlayerState) -> None:
        work = partial(_if_clustered, self.judge, state.run.prepare(), labels_of(state))
        self._worker.request(
            (state, self.workspace.scene.names),
            work,
            partial(self._done, state),
            lambda error: self._say(error.message),
        )

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        self._worker.drop()
        self._say("")

    def _while_waiting(self, progress: float) -> None:
        if self._worker.is_slow:
            self._say(msg("Working… {share:.0%}", share=progress))

    def _done(self, state: PlayerState, verdict: T) -> None:
        self._stack.setCurrentWidget(self.content)
        self.present(state, verdict)

    def _say(self, text: Message | str) -> None:
        self.notice.setText(str(text))
        self._stack.setCurrentWidget(self.notice)


def _if_clustered(judge: Callable[[Space, Ints], T], space: Space, labels: Ints) -> T:
    if labels.max() == UNASSIGNED:
        raise InputError(
            msg("There are no clusters to evaluate yet. Step forward, or press Finish.")
        )
    return judge(space, labels)

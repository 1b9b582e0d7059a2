"""A seeded walk over everything that a user can do. `WALK=20000 pytest ...` makes it a long one."""

import gc
import os
import random
from collections import deque
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
)

from clustviz.scene.run import Run
from tests.ui.walker import Walker

ACTIONS = int(os.environ.get("WALK", 250))
SEED = int(os.environ.get("WALK_SEED", 0))

_ACTIONS_IN_A_WINDOW = 500
_LONG_ENOUGH = 20_000  # to reach everything

_offered, _reached = set(), set()


def assert_nothing_is_stale(app):
    app.workspace.pause()
    type(app).settle(app)
    scene = app.workspace.scene
    for setup, player, canvas in zip(
        scene.panes, app.workspace.players, app.window.canvas_area.canvases, strict=True
    ):
        state = player.state
        assert (state.run.table, state.run.setup) == (scene.table, setup)
        assert canvas.context is None or canvas.context.state is state
        assert state.frame or state.error
        assert setup.custom or not (state.frame and state.error)  # it keeps its steps until a fault
        if not state.error:
            fresh = Run(scene.table, setup)
            fresh.compute()
            np.testing.assert_array_equal(state.frame.labels, fresh.timeline[state.index].labels)
    assert not app.state.frame or app.sentence == str(app.state.frame.message)


@pytest.mark.parametrize("first", range(0, ACTIONS, _ACTIONS_IN_A_WINDOW))
def test_no_crash_no_stale_frame_and_no_leak(
    open_app, qtbot, questions, monkeypatch, tmp_path, first
):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: True)
    monkeypatch.setattr(QDialog, "exec", lambda dialog: 0)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    monkeypatch.setattr(
        QFileDialog,
        "getSaveFileName",
        lambda _, title, name, kinds: (str(tmp_path / Path(name).name), ""),
    )
    gc.collect()
    widgets = len(QApplication.allWidgets())
    app, trail = open_app(), deque(maxlen=12)
    walker = Walker(app, random.Random(SEED * 10**6 + first), tmp_path, questions, _reached)
    with qtbot.captureExceptions() as faults, monkeypatch.context() as patch:
        patch.setattr(QFileDialog, "getOpenFileName", walker.file_to_open)
        for count in range(min(_ACTIONS_IN_A_WINDOW, ACTIONS - first)):
            move = walker.move()
            trail.append((move.__name__, move()))
            qtbot.wait(walker.rng.choice([1, 1, 8]))
            if count % 20 == 19:
                assert_nothing_is_stale(app)
            if faults:
                raise AssertionError(f"Action {count}, after {list(trail)}") from faults[0][1]
        questions.answer = "discard"
        walker.trigger(app.action("quit")) if walker.rng.random() < 0.5 else app.window.close()
        assert not faults and not app.window.isVisible()
    _offered.update(walker.offered)
    _reached.update(walker.reached)
    app.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    del walker, app, move
    gc.collect()
    assert len(QApplication.allWidgets()) <= widgets, QApplication.topLevelWidgets()


@pytest.mark.skipif(ACTIONS < _LONG_ENOUGH, reason="only a long walk reaches everything")
def test_the_walk_has_reached_every_action_tool_and_page():
    assert _offered and sorted(_offered - _reached) == []

"""A seeded walk over everything that a user can do. `WALK=20000 pytest ...` makes it a long one."""

import gc
import os
import random
from collections import deque
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsScene,
    QSpinBox,
)

from clustviz.data.generators import SHAPES, generate
from clustviz.data.reading import read_text
from clustviz.scene.run import Run
from clustviz.ui.panels.chart_tabs import all_pages
from clustviz.ui.plot.plot import Plot
from tests.ui.driver import LEFT

ACTIONS = int(os.environ.get("WALK", 250))
SEED = int(os.environ.get("WALK_SEED", 0))

_ACTIONS_IN_A_WINDOW = 500
_TABLES = [
    "name,a<b,R&D,{c},kind\n"
    + "".join(f"<i>{i},{i % 7},{i * i % 11},{i % 2},{'xy'[i % 2]}\n" for i in range(14)),
    "v\n1\n1\n5\n9\n",
    "p,q\n1,2\n3,\n,5\n7,1\n2,2\n8,9\n",
    "p,q\n4,4\n4,4\n4,4\n",
]


class Walker:
    """It does not wait between actions, so that they land in the middle of runs and of Auto."""

    def __init__(self, app, rng):
        self.app, self.rng, self.workspace = app, rng, app.workspace
        app.settle = QApplication.processEvents

    def any_of(self, kind):
        found = self.app.window.centralWidget().findChildren(kind)
        usable = [widget for widget in found if widget.isVisible() and widget.isEnabled()]
        return self.rng.choice(usable) if usable else None

    def transport(self):
        name = self.rng.choice(["step"] * 5 + ["back", "auto", "finish", "reset", "undo", "redo"])
        self.app.action(name).trigger()
        return name

    def seek(self):
        self.workspace.player.go_to(self.rng.randrange(len(self.workspace.player.step_ends)))

    def menu(self):
        actions = [
            a
            for a in self.app.window.centralWidget().findChildren(QAction)
            if not isinstance(a.parent(), QGraphicsScene)
        ]
        action = self.rng.choice([a for a in actions if a.objectName() not in ("quit", "digits")])
        text = action.text()
        action.trigger()
        return text

    def point(self):
        plot = self.any_of(Plot) if self.rng.random() < 0.4 else self.app.canvas
        low, high = plot.view.low, plot.view.high
        start, end = (low + (high - low) * [self.rng.random(), self.rng.random()] for _ in "xy")
        if (
            plot is self.app.canvas
            and plot.context
            and len(plot.points.places)
            and self.rng.random() < 0.5
        ):
            start = self.rng.choice(plot.points.places)
        self.app.hover(start, plot)
        if plot in self.app.window.findChildren(Plot):
            self.app.drag(start, self.rng.choice([start, end]), plot)
        return type(plot).__name__

    def choose(self):
        if box := self.any_of(QComboBox):
            index = self.rng.randrange(box.count())
            if box.model().item(index).isEnabled():
                box.setCurrentIndex(index)
                box.activated.emit(index)
            return box.accessibleName(), box.itemText(index)
        return None

    def spin(self):
        if box := self.any_of(QSpinBox):
            box.stepBy(self.rng.choice([-2, -1, 1, 3]))
            return box.accessibleName()
        return None

    def press(self):
        button = self.any_of(QAbstractButton)
        if button and not getattr(button, "menu", lambda: None)():
            text = button.text()
            QTest.mouseClick(button, LEFT, pos=QPoint(6, button.height() // 2))
            return text
        return None

    def turn_page(self):
        page = self.rng.choice(all_pages())
        self.workspace.show_page(page.name)
        return page.name

    def load(self):
        shape, count = self.rng.choice(list(SHAPES)), self.rng.choice([2, 12, 60, 1200])
        messy = read_text(self.rng.choice(_TABLES))
        self.workspace.open_table(self.rng.choice([generate(shape, count=count), messy]))
        return self.workspace.scene.table

    def move(self):
        weights = {self.transport: 5, self.point: 6, self.choose: 4, self.press: 3, self.menu: 2}
        weights |= {self.seek: 2, self.turn_page: 2, self.spin: 1, self.load: 1}
        return self.rng.choices(list(weights), list(weights.values()))[0]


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
        assert bool(state.frame) != bool(state.error)
        if state.frame:
            fresh = Run(scene.table, setup)
            fresh.compute()
            np.testing.assert_array_equal(state.frame.labels, fresh.timeline[state.index].labels)
    assert not app.state.frame or app.sentence == str(app.state.frame.message)


@pytest.mark.parametrize("first", range(0, ACTIONS, _ACTIONS_IN_A_WINDOW))
def test_no_crash_no_stale_frame_and_no_leak(open_app, qtbot, monkeypatch, tmp_path, first):
    monkeypatch.setattr(QDialog, "exec", lambda dialog: 0)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: ("", ""))
    monkeypatch.setattr(
        QFileDialog,
        "getSaveFileName",
        lambda _, title, name, kinds: (str(tmp_path / Path(name).name), ""),
    )
    gc.collect()
    widgets = len(QApplication.allWidgets())
    walker, trail = Walker(open_app(), random.Random(SEED * 10**6 + first)), deque(maxlen=12)
    app = walker.app
    with qtbot.captureExceptions() as faults:
        for count in range(min(_ACTIONS_IN_A_WINDOW, ACTIONS - first)):
            move = walker.move()
            trail.append((move.__name__, move()))
            for dialog in app.window.findChildren(QDialog):
                dialog.reject()
            qtbot.wait(walker.rng.choice([1, 1, 8]))
            if count % 20 == 19:
                assert_nothing_is_stale(app)
            assert not faults, (count, list(trail), app.workspace.scene)
    app.window.close()
    app.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    del walker, app, move
    gc.collect()
    assert len(QApplication.allWidgets()) <= widgets

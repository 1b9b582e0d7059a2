"""A seeded walk over everything that a user can do. `WALK=20000 pytest ...` makes it a long one."""

import gc
import os
import random
from collections import deque
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsScene,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
)
from shiboken6 import isValid

from clustviz.algorithms.registry import ALGORITHMS
from clustviz.data.generators import SHAPES, generate
from clustviz.data.reading import read_text
from clustviz.lessons.reader import shipped
from clustviz.scene.run import Run
from clustviz.scene.snapshot import Snapshot
from clustviz.ui.canvas.axes_chooser import AxesChooser
from clustviz.ui.panels.chart_tabs import all_pages
from clustviz.ui.plot.plot import Plot
from clustviz.ui.tables.row_commands import RowCommands
from clustviz.ui.tables.rows_view import RowsView
from tests.ui.driver import LEFT
from tests.ui.kinds_of_data import KINDS, OWN_ALGORITHM, SHOPS, scene_of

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
_TEXTS = ["3", "-1.5", "1/2", "0", "1e9", "x", "A", "A, D", "(1, 2), B", "<b>{n}", " ", "price"]
_CELLS = [SHOPS, "x\ty\n1\t2\n9\t-4\n", "P(1, 2), Q(3, 4), R(0, 7)", "5\t6", "p,q,r\n1,2,3\n"]
_TABLE_KEYS = [getattr(Qt.Key, f"Key_{name}") for name in ("Return", "Tab", "Delete", "Escape")]
_FREQUENT = [  # among all the menu items, each of these would be picked too seldom
    *("name_clusters", "assign", "open_algorithm", "type_points", "type_matrix", "compare"),
    *("add_stop", "next_stop", "edit_lesson", "practice", "report", "solution", "script"),
    *("export_chart", "copy_chart", "picture", "maximize", "larger", "smaller", "present"),
]
_TOO_SLOW = "quit", "digits", "photo"  # the kinds of data have a small version of both samples


class Walker:
    """It does not wait between actions, so that they land in the middle of runs and of Auto."""

    def __init__(self, app, rng, folder):
        self.app, self.rng, self.workspace, self.folder = app, rng, app.workspace, folder
        app.settle = QApplication.processEvents
        (folder / "own.py").write_text(OWN_ALGORITHM)
        (folder / "shops.csv").write_text(SHOPS)

    @property
    def dialog(self):
        shown = [each for each in self.app.window.findChildren(QDialog) if each.isVisible()]
        return shown[-1] if shown else None

    def file_to_open(self, parent, title, folder, filters):
        """One that was there at the start, or that the walk has saved or exported."""
        files = [path for path in sorted(self.folder.iterdir()) if f"*{path.suffix}" in filters]
        files = [path for path in files if path.suffix not in ("", ".png", ".gif")]
        return str(self.rng.choice([*files, ""])), ""

    def any_of(self, kind):
        found = (self.dialog or self.app.window.centralWidget()).findChildren(kind)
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
        action = self.rng.choice([a for a in actions if a.objectName() not in _TOO_SLOW])
        text = action.text()
        action.trigger()
        return text

    def point(self):
        plot = (self.rng.random() < 0.4 and self.any_of(Plot)) or self.app.canvas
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

    def choose(self, box=None):
        if (box := box or self.any_of(QComboBox)) and box.count():
            index = self.rng.randrange(box.count())
            choice = box.accessibleName(), box.itemText(index)
            if box.model().item(index).isEnabled():
                box.setCurrentIndex(index)
                box.activated.emit(index)
            return choice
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

    def load_a_kind(self):
        self.workspace.restore(Snapshot(scene_of(kind := self.rng.choice(KINDS)), (-1,)))
        return kind

    def open_a_lesson(self):
        path = self.rng.choice([path for path in shipped() if path.name < "14"])
        self.app.window.course.open(path, self.rng.randrange(4))
        return path.name

    def frequent_action(self):
        self.app.action(name := self.rng.choice(_FREQUENT)).trigger()
        return name

    def write(self):
        """In any line: a setting, a start, a name, a search, an answer or a note."""
        if field := self.any_of(self.rng.choice([QLineEdit] * 4 + [QPlainTextEdit])):
            text, name = self.rng.choice(_TEXTS), field.accessibleName()
            if isinstance(field.parent(), QSpinBox) and text == "1e9":
                text = "4"
            field.setFocus()
            field.selectAll()
            QTest.keyClicks(field, text)
            if isValid(field) and self.rng.random() < 0.7:
                QTest.keyClick(field, Qt.Key.Key_Return)
            return name, text
        return None

    def click_a_cell(self):
        if view := self.any_of(QAbstractItemView):
            port = view.viewport()
            spot = QPoint(*(round(self.rng.random() * n) for n in (port.width(), port.height())))
            QTest.mouseClick(port, LEFT, pos=spot + QPoint(1, 1))
            return type(view).__name__
        return None

    def edit_the_table(self):
        self.workspace.show_page("table")
        if not (view := self.any_of(RowsView)) or 0 in view.rows.shape:
            return None
        cell, text = [self.rng.randrange(n) for n in view.rows.shape], self.rng.choice(_TEXTS)
        view.setFocus()
        view.go_to(*cell)
        if self.rng.random() < 0.4:
            self.workspace.selection.set_rows(view.rows.order[cell[0] :][:2])
            commands = view.findChild(RowCommands)
            commands.aboutToShow.emit()
            (action := self.rng.choice(commands.actions())).trigger()
            return cell, action.objectName()
        view.edit_heading(cell[1]) if self.rng.random() < 0.2 else view.edit_cell()
        if view.editor.isVisible():
            QTest.keyClicks(view.editor, text)
        QTest.keyClick(view.editor if cell[1] else view, self.rng.choice(_TABLE_KEYS))
        return cell, text

    def copy_cells(self):
        """Some, or the table's own, for whatever is pasted next."""
        table = self.workspace.scene.table
        lines = [[c.name for c in table.columns]]
        lines += [[c.text(row) for c in table.columns] for row in range(min(len(table), 3))]
        own = "\n".join(map("\t".join, lines))
        QApplication.clipboard().setText(text := self.rng.choice([own, self.rng.choice(_CELLS)]))
        if self.rng.random() < 0.5:
            self.workspace.new_rows.clipboardWanted.emit()
        return text[:30]

    def choose_a_method(self):
        self.workspace.change(algorithm=(name := self.rng.choice(list(ALGORITHMS))))
        return name

    def choose_a_view(self):
        chooser = self.any_of(AxesChooser)
        return chooser and self.choose(chooser.kind)

    def close_the_dialog(self):
        self.dialog.reject()

    def wait_for_the_dialog(self):
        """So that a picture or a document is sometimes finished, and not always cancelled."""
        self.app.qtbot.wait(150)

    def move(self):
        weights = {self.choose: 4, self.press: 4, self.spin: 1, self.write: 2, self.click_a_cell: 1}
        if self.dialog:
            weights |= {self.close_the_dialog: 4, self.wait_for_the_dialog: 1}
        else:
            weights |= {self.transport: 6, self.point: 6, self.menu: 3, self.frequent_action: 2}
            weights |= {self.seek: 2, self.turn_page: 4, self.edit_the_table: 3, self.copy_cells: 1}
            weights |= {self.load: 0.5, self.load_a_kind: 1, self.open_a_lesson: 0.2}
            weights |= {self.choose_a_method: 1.5, self.choose_a_view: 1}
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
        assert state.frame or state.error
        assert setup.custom or not (state.frame and state.error)  # it keeps its steps until a fault
        if not state.error:
            fresh = Run(scene.table, setup)
            fresh.compute()
            np.testing.assert_array_equal(state.frame.labels, fresh.timeline[state.index].labels)
    assert not app.state.frame or app.sentence == str(app.state.frame.message)


@pytest.mark.parametrize("first", range(0, ACTIONS, _ACTIONS_IN_A_WINDOW))
def test_no_crash_no_stale_frame_and_no_leak(open_app, qtbot, monkeypatch, tmp_path, first):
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
    walker = Walker(app, random.Random(SEED * 10**6 + first), tmp_path)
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
    app.window.close()
    app.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    del walker, app, move
    gc.collect()
    assert len(QApplication.allWidgets()) <= widgets

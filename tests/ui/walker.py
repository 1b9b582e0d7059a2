"""A user who does things at random, for test_random_walk.py."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QGraphicsScene,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSlider,
    QSpinBox,
    QTabBar,
)
from shiboken6 import isValid

from clustviz.algorithms.registry import ALGORITHMS
from clustviz.data.generators import SHAPES, generate
from clustviz.data.reading import read_text
from clustviz.data.samples import sample
from clustviz.lessons.reader import shipped
from clustviz.scene.snapshot import Snapshot
from clustviz.ui.canvas.axes_chooser import AxesChooser
from clustviz.ui.canvas.registry import TOOLS
from clustviz.ui.documents.view import DocumentView
from clustviz.ui.panels.chart_tabs import all_pages
from clustviz.ui.plot.plot import Plot
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.tables.row_commands import RowCommands
from clustviz.ui.tables.rows_view import RowsView
from tests.ui.driver import LEFT, NO_KEYS, RIGHT, Held
from tests.ui.kinds_of_data import KINDS, OWN_ALGORITHM, SHOPS, scene_of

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
_KEYS = "Tab", "Return", "Space", "Escape", "Up", "Down", "Left", "Right", "Home", "End", "Delete"
_SLOW = "digits", "photo", "14-t-sne", "15-autoencoder", "16-photo"


class Walker:
    """It does not wait between actions, so that they land in the middle of runs and of Auto."""

    def __init__(self, app, rng, folder, questions, reached_before):
        self.app, self.rng, self.workspace, self.folder = app, rng, app.workspace, folder
        self.questions = questions
        self.held = None  # a drag that goes on while other things happen
        self.offered = {f"tool {tool.name}" for tool in TOOLS}
        self.offered |= {f"page {page.name}" for page in all_pages()}
        self.reached, self.reached_before = set(), reached_before  # in this window, and in others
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
        return self.trigger(self.app.action(name))

    def seek(self):
        self.workspace.player.go_to(self.rng.randrange(len(self.workspace.player.step_ends)))

    def usable_actions(self):
        """The items of every menu and toolbar."""
        owner = self.dialog or self.app.window.centralWidget()
        actions = [
            a
            for a in owner.findChildren(QAction)
            if not (isinstance(a.parent(), QGraphicsScene) or a.isSeparator() or a.menu())
        ]
        self.offered |= {_name_of(a) for a in actions if a.objectName()}
        return [a for a in actions if a.isEnabled() and a.objectName() not in (*_SLOW, "quit")]

    def usable_pages(self):
        state = self.workspace.state
        return [page for page in all_pages() if state.frame and page.applies(state)]

    def fill_menus(self):
        for menu in self.app.window.findChildren(QMenu):
            menu.aboutToShow.emit()

    def menu(self):
        """Sooner an item that has not been tried."""
        self.fill_menus()
        usable = self.usable_actions()
        weights = [1 if _name_of(a) in self.reached else 8 for a in usable]
        return usable and self.trigger(self.rng.choices(usable, weights)[0])

    def seize_a_rare_chance(self):
        """Some actions and pages are seldom available. Take one that all earlier windows missed."""
        missed = self.offered - self.reached - self.reached_before
        for action in self.usable_actions():
            if _name_of(action) in missed:
                return self.trigger(action)
        for page in self.usable_pages():
            if f"page {page.name}" in missed:
                self.workspace.show_page(page.name)
                return page.name
        return None

    def trigger(self, action):
        name = _name_of(action)
        if action.isEnabled():
            self.reached.add(name)
            action.trigger()
        return name

    def glance_at_a_slow_item(self):
        """It is left in the middle of its work. The kinds of data have small versions of these."""
        self.fill_menus()
        name = self.trigger(self.app.action(self.rng.choice(_SLOW)))
        self.app.qtbot.wait(self.rng.choice([20, 300, 1000]))
        if self.rng.random() < 0.5:
            self.workspace.change(algorithm="tsne")
            self.app.qtbot.wait(400)
            self.trigger(self.app.action("stop"))
        self.questions.answer = "discard"
        self.app.window.course.close()
        self.app.action("blobs").trigger()
        return name

    def aim(self):
        """A plot on show, and two places on it."""
        plot = self.any_of(Plot) if self.dialog or self.rng.random() < 0.4 else self.app.canvas
        if not (plot and plot.isVisible()):
            return None, None, None
        low, high = plot.view.low, plot.view.high
        start, end = (low + (high - low) * [self.rng.random(), self.rng.random()] for _ in "xy")
        if plot is self.app.canvas:
            self.reached.add(f"tool {plot.tool.name}")
            if plot.context and len(plot.points.places) and self.rng.random() < 0.5:
                start = self.rng.choice(plot.points.places)
        elif self.rng.random() < 0.5:  # a line that can be dragged is too thin to hit by luck
            start = next((p for p in np.linspace(low, high, 60) if _has_handle(plot, p)), start)
        return plot, start, end

    def point(self):
        plot, start, end = self.aim()
        if not plot:
            return None
        self.let_go()
        self.app.hover(start, plot)
        if not (isValid(plot) and plot.isVisible()):
            return None
        first, last = plot.view.to_pixels([start, self.rng.choice([start, end])])
        button = self.rng.choice([LEFT] * 7 + [RIGHT])
        keys = self.rng.choice([NO_KEYS] * 4 + [Qt.KeyboardModifier.ShiftModifier])
        self.held = Held(plot, first, button, keys)
        for pixel in np.linspace(first, last, 5)[1:]:
            self.held.move(pixel)
        if self.rng.random() < 0.7:
            self.let_go()
        return type(plot).__name__

    def drag_on(self):
        """Even on a plot that has been hidden since the press."""
        if isValid(self.held.plot):
            self.held.move(self.held.pixel + [self.rng.uniform(-60, 60) for _ in "xy"])
        if self.rng.random() < 0.4:
            self.let_go()

    def let_go(self):
        held, self.held = self.held, None
        if held and isValid(held.plot):
            held.release()

    def scroll(self):
        plot, place, _ = self.aim()
        if plot:
            self.app.scroll(place, self.rng.choice([-4, -1, 1, 4]), plot)
        return type(plot).__name__

    def type_a_key(self):
        key = getattr(Qt.Key, f"Key_{self.rng.choice(_KEYS)}")
        QTest.keyClick(QApplication.focusWidget() or self.app.window, key)
        return key.name

    def resize(self):
        self.app.window.resize(*(size := self.rng.choice([(1366, 768), (1024, 576), (860, 480)])))
        return size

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
        """Mostly to one that applies, and sooner to one that has not been seen."""
        pages, wanted = all_pages(), self.usable_pages()
        weights = [
            (p in wanted) * (3 if f"page {p.name}" in self.reached else 20) + 1 for p in pages
        ]
        page = self.rng.choices(pages, weights)[0]
        self.workspace.show_page(page.name)
        return page.name

    def load(self):
        shape, count = self.rng.choice(list(SHAPES)), self.rng.choice([2, 12, 60, 1200])
        messy = read_text(self.rng.choice(_TABLES))
        tables = [generate(shape, count=count), messy] * 2 + [sample("iris")]
        self.workspace.open_table(self.rng.choice(tables))
        return self.workspace.scene.table

    def load_a_kind(self):
        self.workspace.restore(Snapshot(scene_of(kind := self.rng.choice(KINDS)), (-1,)))
        return kind

    def open_a_lesson(self):
        path = self.rng.choice([path for path in shipped() if path.name < "14"])
        self.app.window.course.open(path, self.rng.choice([0, 1, 2, 3, -1]))
        return path.name

    def frequent_action(self):
        return self.trigger(self.app.action(self.rng.choice(_FREQUENT)))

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

    def click_anywhere(self):
        """Once or twice, on a cell, a heading, a tab, a slider or a calculation."""
        kinds = [QAbstractItemView] * 3 + [QTabBar, QSlider, DocumentView]
        if not (widget := self.any_of(self.rng.choice(kinds))):
            return None
        port = widget.viewport() if hasattr(widget, "viewport") else widget
        spot = QPoint(*(round(self.rng.random() * n) + 1 for n in (port.width(), port.height())))
        name = type(widget).__name__
        QTest.mouseClick(port, LEFT, pos=spot)
        if isValid(port) and self.rng.random() < 0.3:
            QTest.mouseDClick(port, LEFT, pos=spot)
        return name

    def right_click(self):
        if not (widget := self.any_of(self.rng.choice([QAbstractItemView, DocumentView]))):
            return None
        port = widget.viewport() if isinstance(widget, QAbstractItemView) else widget.sheet
        if widget.contextMenuPolicy() is Qt.ContextMenuPolicy.ActionsContextMenu:
            return None  # Qt's own menu would block, and `menu` reaches its items
        spot, reason = QPoint(20, 10), QContextMenuEvent.Reason.Mouse
        QApplication.sendEvent(port, QContextMenuEvent(reason, spot, port.mapToGlobal(spot)))
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            action = self.rng.choice(menu.actions())
            menu.close()
            return self.trigger(action)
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
            return cell, self.trigger(self.rng.choice(commands.actions()))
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
        tabs = self.app.window.chart_tabs
        if tabs.page and tabs.current.isVisible():
            self.reached.add(f"page {tabs.page.name}")
        self.questions.answer = self.rng.choice(["discard"] * 8 + ["keep", "wait"])
        weights = {self.choose: 4, self.press: 4, self.spin: 1, self.write: 2, self.type_a_key: 2}
        weights |= {self.click_anywhere: 2, self.drag_on: 15 if self.held else 0}
        if self.reached_before and self.offered - self.reached - self.reached_before:
            weights[self.seize_a_rare_chance] = 10
        if self.dialog:
            weights |= {self.close_the_dialog: 4, self.wait_for_the_dialog: 1}
            weights |= {self.menu: 1, self.point: 0.5}
        else:
            weights |= {self.transport: 6, self.point: 6, self.menu: 3, self.frequent_action: 2}
            weights |= {self.seek: 2, self.turn_page: 4, self.edit_the_table: 3, self.copy_cells: 1}
            weights |= {self.load: 0.5, self.load_a_kind: 1, self.open_a_lesson: 0.2}
            weights |= {self.choose_a_method: 1.5, self.choose_a_view: 1}
            weights |= {self.scroll: 1, self.right_click: 1, self.resize: 0.2}
            weights |= {self.glance_at_a_slow_item: 0.15}
        return self.rng.choices(list(weights), list(weights.values()))[0]


def _name_of(action):
    return f"action {action.objectName() or action.text()}"


def _has_handle(plot, place):
    return not plot.is_outdated and plot.grab_at(Pointer(place, plot.view)) is not None

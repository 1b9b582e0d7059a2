"""A seeded walk through edits, opening, saving, undo, quitting and crashing.

The test keeps its own record of the work that the user has done, and learns what is saved by
reading the files. WALK and WALK_SEED give a longer walk, or another one.
"""

import os
import random
import shutil
from collections import deque

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from clustviz.lessons.lesson import localised
from clustviz.lessons.reader import read_lesson
from clustviz.scene.storage import read_scene
from clustviz.ui.app.recovery import Recovery
from clustviz.ui.export.documents.report import ReportDialog
from clustviz.ui.kit.dialogs import KeepOrDiscard
from clustviz.ui.lessons.builder import Builder
from clustviz.ui.lessons.course import vocabulary
from clustviz.ui.pages.quality.naming import NamingDialog
from clustviz.ui.tables.edits import set_left_out
from tests.ui.test_unsaved_work import CELLS, LESSON, copies, open_file, paste

MOVES = int(os.environ.get("WALK", 100))
SEED = int(os.environ.get("WALK_SEED", 0))


def cells(table):
    columns = () if table is None else table.columns
    return tuple((column.name, *map(column.text, range(len(table)))) for column in columns)


def content(scene):
    """All that a user can have typed or chosen by hand, apart from settings."""
    words = scene.names.given, scene.report.writing
    return cells(scene.table), scene.table.excluded, cells(scene.new_rows), *words


def texts(stops):
    return tuple(localised(stop.text) for stop in stops)


class User:
    def __init__(self, open_app, questions, folder, rng):
        self.open_app, self.questions, self.folder, self.rng = open_app, questions, folder, rng
        self.made = set()  # the scenes that exist only through this user's work
        self.written_stops = set()  # their texts
        self.chosen = None  # in the Save dialog, during this move
        self.opened = self.crashed_with = None
        self.owners = {}  # for each scene file, the tables whose Ctrl+S may replace it
        (folder / "people.csv").write_text(CELLS)
        self.launch()

    def launch(self):
        self.app = self.open_app()
        self.recovery = Recovery(self.app.window, self.app.window.services)
        self.app.window.closed.connect(self.recovery.end)
        self.recovery.offer()
        self.building.recovery.offer()
        for box in self.app.window.findChildren(KeepOrDiscard):
            self.app.press(box.keep)
        if self.crashed_with in self.made and self.crashed_with[1] == self.work[1]:
            self.note_work()
        self.crashed_with = None

    scene = property(lambda self: self.app.workspace.scene)
    building = property(lambda self: self.app.window.services.building)

    @property
    def work(self):
        """It tells edited work from the same cells opened afresh."""
        return self.app.table.identity, content(self.scene)

    def note_work(self):
        self.made.add(self.work)

    def choose_file(self, parent, title, name, filters):
        if "*.toml" in filters:
            return self.rng.choice(["", str(self.folder / "week.toml")]), ""
        self.chosen = self.rng.choice([None, *(self.folder / f"{n}.clustviz" for n in "aab")])
        return str(self.chosen or ""), ""

    def files(self):
        paths = (*self.folder.glob("*.csv"), *self.folder.glob("*.clustviz"))
        return {path: (path.stat().st_ino, path.read_bytes()) for path in paths}

    def saved(self):
        return {content(read_scene(path).scene) for path in self.folder.glob("*.clustviz")}

    def saved_lessons(self):
        return {texts(read_lesson(p, vocabulary()).stops) for p in self.folder.glob("*.toml")}

    def shown(self, kind):
        return next((each for each in self.app.window.findChildren(kind) if each.isVisible()), None)

    def word(self):
        return f"w{self.rng.randrange(10**6)}"

    def edit(self):
        if len(self.app.table) > 3:
            row = self.rng.randrange(len(self.app.table))
            self.app.workspace.edit_points(self.app.table.without_rows([row]))

    def type_a_cell(self):
        view = self.app.page("table").view
        view.go_to(self.rng.randrange(view.rows.shape[0]), 1)
        view.edit_cell()
        QTest.keyClicks(view.editor, self.rng.choice([self.word(), f"{self.rng.random():.4f}"]))
        QTest.keyClick(view.editor, Qt.Key.Key_Return)

    def leave_out(self):
        if len(self.app.table) > 3:
            set_left_out(self.app.workspace, [self.rng.randrange(len(self.app.table))], True)

    def name(self):
        self.app.action("finish").trigger()
        self.app.settle()
        self.app.trigger("name_clusters")
        if dialog := self.shown(NamingDialog):
            QTest.keyClicks(next(iter(dialog.fields.values())), self.word())
            self.app.press(dialog.go)

    def write_notes(self):
        self.app.trigger("report")
        dialog = self.shown(ReportDialog)
        QTest.keyClicks(self.rng.choice([dialog.title, dialog.notes]), self.word())
        dialog.reject()

    def add_new_rows(self):
        names = [column.name for column in self.app.table.features]
        lines = names, *([f"{self.rng.random():.4f}"] * len(names) for _ in range(2))
        QApplication.clipboard().setText("\n".join(map("\t".join, lines)))
        self.app.window.services.new_rows.paste()

    def add_a_stop(self):
        self.app.action("add_stop").trigger()
        builder = self.shown(Builder)
        QTest.keyClicks(builder.text, text := self.word())
        self.written_stops.add(text)
        builder.close()

    def save_the_lesson(self):
        if self.building.draft.stops:
            self.building.draft.save()

    def begin_another_lesson(self):
        self.building.draft.begin(self.app.window.course.lesson)

    def change_a_setting(self):
        self.app.workspace.change(n_clusters=self.rng.choice([2, 3]))

    def undo(self):
        self.app.action("undo").trigger()

    def redo(self):
        self.app.action("redo").trigger()

    def save(self):
        self.app.trigger(self.rng.choice(["save", "save", "save_as"]))

    def browse(self):
        self.app.action(self.rng.choice(["moons", "iris", "new", "next_stop"])).trigger()

    def open(self):
        path, before = self.rng.choice([LESSON, *sorted(self.files())]), self.app.table
        open_file(self.app, path)
        if self.app.table is not before:
            self.opened = path

    def paste(self):
        before = self.app.table
        paste(self.app, f"{CELLS}1,{self.rng.random()}\n")
        if self.app.table is not before:
            self.note_work()

    def quit(self):
        self.app.action("quit").trigger()
        if not self.app.window.isVisible():
            assert not copies()
            self.launch()

    def crash(self):
        """Leave the copy behind without a lock, and give the window no chance to save."""
        self.crashed_with = self.work
        self.recovery.copy_now()
        self.building.recovery.close(keep=True)
        for copy in copies():
            shutil.copy(copy, copy.with_stem(f"crash {self.rng.random()}"))
        self.app.window.services.closing.agreed = True
        self.app.window.close()
        self.launch()

    @property
    def edits(self):
        typing = self.type_a_cell, self.name, self.write_notes, self.add_new_rows
        return self.edit, self.leave_out, *typing

    def move(self):
        weights = {self.undo: 5, self.redo: 3, self.save: 4, self.change_a_setting: 1}
        weights |= {self.browse: 3, self.open: 3, self.paste: 1, self.quit: 1, self.crash: 1}
        weights |= dict.fromkeys(self.edits, 2) | {self.add_a_stop: 2}
        weights |= {self.save_the_lesson: 1, self.begin_another_lesson: 1}
        return self.rng.choices(list(weights), list(weights.values()))[0]


@pytest.mark.parametrize("seed", [SEED, SEED + 1])
def test_an_edit_goes_only_when_discarded_and_no_file_is_replaced_unasked(
    open_app, questions, monkeypatch, tmp_path, seed
):
    user, trail = User(open_app, questions, tmp_path, random.Random(seed)), deque(maxlen=6)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", user.choose_file)
    for _ in range(MOVES):
        move, table, files = user.move(), user.app.table, user.files()
        work, lesson = user.work, texts(user.building.draft.stops)
        questions.answer = user.rng.choice(["keep", "discard", "wait"])
        questions.asked, user.chosen, user.opened = [], None, None
        trail.append((move.__name__, questions.answer))
        move()
        user.app.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if move in user.edits and user.work != work:
            user.note_work()

        written = [path for path, state in user.files().items() if files.get(path) != state]
        for path in written:
            assert path == user.chosen or table.identity in user.owners[path], trail
            assert content(read_scene(path).scene) == work[1], trail
            user.owners[path] = {table.identity}
        if user.opened:  # perhaps the very file that the earlier work has just been saved to
            user.owners.setdefault(user.opened, set()).add(user.app.table.identity)

        discarded = questions.asked and questions.answer == "discard"
        has_left = user.app.table.identity is not table.identity and user.work[1] != work[1]
        if has_left and work in user.made and move != user.undo:
            assert discarded or work[1] in user.saved(), trail
        if user.written_stops & {*lesson} - {*texts(user.building.draft.stops)}:
            assert discarded or lesson in user.saved_lessons(), trail
        if questions.asked and questions.answer == "wait":
            assert user.app.table is table, trail

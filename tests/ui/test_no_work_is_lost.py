"""A seeded walk through edits, opening, saving, undo, quitting and crashing.

The test keeps its own record of which tables the user has edited, and learns what is saved by
reading the files. WALK and WALK_SEED give a longer walk, or another one.
"""

import os
import random
import shutil

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from clustviz.scene.storage import read_scene
from clustviz.ui.app.recovery import Recovery
from clustviz.ui.kit.dialogs import KeepOrDiscard
from tests.ui.test_unsaved_work import CELLS, LESSON, copies, open_file, paste

MOVES = int(os.environ.get("WALK", 100))
SEED = int(os.environ.get("WALK_SEED", 0))


def content(table):
    return tuple(column.values.tobytes() for column in table.columns)


class User:
    def __init__(self, open_app, questions, folder, rng):
        self.open_app, self.questions, self.folder, self.rng = open_app, questions, folder, rng
        self.made = set()  # the tables that exist only through this user's work
        self.chosen = None  # in the Save dialog, during this move
        self.crashed_with = None
        self.owners = {}  # for each scene file, the tables whose Ctrl+S may replace it
        (folder / "people.csv").write_text(CELLS)
        self.launch()

    def launch(self):
        self.app = self.open_app()
        self.recovery = Recovery(self.app.window, self.app.window.services)
        self.app.window.closed.connect(self.recovery.end)
        self.recovery.offer()
        for box in self.app.window.findChildren(KeepOrDiscard):
            self.app.press(box.keep)
            if self.crashed_with in self.made:
                self.made.add(self.app.table)

    def choose_file(self, *_):
        self.chosen = self.rng.choice([None, *(self.folder / f"{n}.clustviz" for n in "aab")])
        return str(self.chosen or ""), ""

    def files(self):
        return {path: (path.stat().st_ino, path.read_bytes()) for path in self.folder.iterdir()}

    def saved(self):
        return {content(read_scene(path).scene.table) for path in self.folder.glob("*.clustviz")}

    def edit(self):
        if len(self.app.table) > 3:
            row = self.rng.randrange(len(self.app.table))
            self.app.workspace.edit_points(self.app.table.without_rows([row]))
            self.made.add(self.app.table)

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
        path, before = self.rng.choice([LESSON, *sorted(self.folder.iterdir())]), self.app.table
        open_file(self.app, path)
        if self.app.table is not before:
            self.owners.setdefault(path, set()).add(self.app.table.identity)

    def paste(self):
        before = self.app.table
        paste(self.app, f"{CELLS}1,{self.rng.random()}\n")
        if self.app.table is not before:
            self.made.add(self.app.table)

    def quit(self):
        self.app.action("quit").trigger()
        if not self.app.window.isVisible():
            assert not copies()
            self.launch()

    def crash(self):
        """Leave the copy behind without a lock, and give the window no chance to save."""
        self.crashed_with = self.app.table
        self.recovery.copy_now()
        for copy in copies():
            shutil.copy(copy, copy.with_stem(f"crash {self.rng.random()}"))
        self.app.window.services.closing.agreed = True
        self.app.window.close()
        self.launch()

    def move(self):
        weights = {self.edit: 6, self.undo: 5, self.redo: 3, self.save: 4, self.change_a_setting: 1}
        weights |= {self.browse: 3, self.open: 3, self.paste: 1, self.quit: 1, self.crash: 1}
        return self.rng.choices(list(weights), list(weights.values()))[0]


@pytest.mark.parametrize("seed", [SEED, SEED + 1])
def test_an_edit_goes_only_when_discarded_and_no_file_is_replaced_unasked(
    open_app, questions, monkeypatch, tmp_path, seed
):
    user, trail = User(open_app, questions, tmp_path, random.Random(seed)), []
    monkeypatch.setattr(QFileDialog, "getSaveFileName", user.choose_file)
    for _ in range(MOVES):
        move, table, files = user.move(), user.app.table, user.files()
        questions.answer = user.rng.choice(["keep", "discard", "wait"])
        questions.asked, user.chosen = [], None
        trail.append((move.__name__, questions.answer))
        move()
        user.app.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

        written = [path for path, state in user.files().items() if files.get(path) != state]
        for path in written:
            assert path == user.chosen or table.identity in user.owners[path], trail
            assert content(read_scene(path).scene.table) == content(table), trail
            user.owners[path] = {table.identity}

        now = user.app.table
        has_left = now.identity is not table.identity and content(now) != content(table)
        if has_left and table in user.made and move != user.undo:
            discarded = questions.asked and questions.answer == "discard"
            assert discarded or content(table) in user.saved(), trail
        if questions.asked and questions.answer == "wait":
            assert now is table, trail

"""Every way of leaving a document, and what is asked first."""

import threading

import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from clustviz.core import folders
from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import RESOURCES, msg
from clustviz.scene.storage import read_scene, write_scene
from clustviz.ui.app.crash_log import log_path, log_to_file
from clustviz.ui.app.recovery import Recovery
from clustviz.ui.tables.preview import Preview
from tests.ui.driver import LEFT, NO_KEYS
from tests.ui.test_canvas import FAR

CELLS = "age,income\n20,100\n25,150\n40,900\n45,950\n60,300\n"
LESSON = RESOURCES / "lessons" / "02-k-means.toml"


@pytest.fixture
def csv_file(tmp_path):
    (path := tmp_path / "people.csv").write_text(CELLS)
    return path


@pytest.fixture
def dialog(monkeypatch, tmp_path):
    """The Save dialog: it answers `path`, and counts how often it was shown."""

    class Dialog:
        path, shown = tmp_path / "work.clustviz", 0

    def answer(*_):
        Dialog.shown += 1
        return str(Dialog.path or ""), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", answer)
    return Dialog


def open_file(app, path):
    app.window.files.open(path)
    app.settle()


def paste(app, text=CELLS):
    QApplication.clipboard().setText(text)
    app.trigger("paste")


def drop(app, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, NO_KEYS))
    app.settle()


def open_scene(app, path):
    write_scene(path := path.with_suffix(".clustviz"), app.workspace.snapshot())
    open_file(app, path)


def delete_first_row(app):
    app.workspace.selection.set_rows([0])
    app.trigger("delete")


def copies():
    return list((folders.settings() / "recovery").glob("*.clustviz"))


class Session:
    """Stands in for Qt's session manager, which only a desktop can make."""

    def __init__(self, interactive):
        self.interactive, self.cancelled = interactive, False

    def allowsInteraction(self):
        return self.interactive

    def cancel(self):
        self.cancelled = True

    def release(self):
        pass


WAYS_OUT = {
    "shape": lambda app, _: app.trigger("moons"),
    "the same shape again": lambda app, _: app.type("seed", 7),
    "sample": lambda app, _: app.trigger("iris"),
    "new": lambda app, _: app.key("Ctrl+N"),
    "file": open_file,
    "drop": drop,
    "paste": lambda app, _: paste(app),
    "scene": open_scene,
    "lesson": lambda app, _: open_file(app, LESSON),
}


@pytest.mark.parametrize("way", WAYS_OUT)
def test_edits_are_left_only_when_discarded(app, questions, csv_file, way):
    app.click(FAR)
    edited, questions.answer = app.table, "wait"
    WAYS_OUT[way](app, csv_file)
    assert (app.table, len(questions.asked), app.window.course.lesson) == (edited, 1, None)
    questions.answer = "discard"
    WAYS_OUT[way](app, csv_file)
    assert app.table is not edited and len(questions.asked) == 2


def test_the_next_stop_of_a_lesson_asks_about_edits(app, questions):
    open_file(app, LESSON)
    delete_first_row(app)
    edited, questions.answer = app.table, "wait"
    app.trigger("next_stop")
    assert (app.table, app.window.course.index) == (edited, 0)
    questions.answer = "discard"
    app.trigger("next_stop")
    assert app.window.course.index == 1


def test_reading_again_asks_only_about_edits(app, questions):
    def read_again():
        app.window.files.preview()
        app.settle()
        preview = next(each for each in app.window.findChildren(Preview) if each.isVisible())
        app.type("missing_values", 999)
        app.press(preview.use_button)

    paste(app)
    read_again()
    assert app.table.source.given and not questions.asked and app.window.isWindowModified()
    delete_first_row(app)
    questions.answer = "wait"
    read_again()
    assert (len(app.table), len(questions.asked)) == (4, 1)


def test_browsing_asks_nothing_even_with_other_settings(app, questions, csv_file):
    app.type("noise", 2)
    for name in ("moons", "iris", "wine"):
        app.type("n_clusters", len(name))
        app.trigger(name)
    open_file(app, csv_file)
    open_file(app, LESSON)
    app.trigger("next_stop")
    app.trigger("new")
    app.action("quit").trigger()
    assert not questions.asked and not app.window.isVisible()


def test_the_settings_of_a_saved_scene_are_work(app, questions, dialog):
    app.key("Ctrl+S")
    app.type("n_clusters", 5)
    questions.answer = "keep"
    app.trigger("moons")
    assert read_scene(dialog.path).scene.setup.values["n_clusters"] == 5


def test_a_sample_opened_again_is_another_document(app, dialog):
    app.trigger("iris")
    delete_first_row(app)
    app.key("Ctrl+S")
    app.trigger("wine")
    app.trigger("iris")
    first, dialog.path = dialog.path, None
    app.key("Ctrl+S")
    assert (dialog.shown, len(read_scene(first).scene.table)) == (2, 149)


def test_undo_into_a_document_whose_file_was_replaced_finds_it_unsaved(app, dialog):
    app.key("Ctrl+S")
    app.trigger("moons")
    app.key("Ctrl+S", "Ctrl+Z")
    assert app.window.documents.path is None and app.window.isWindowModified()


def test_save_asks_before_replacing_what_another_window_saved(app, open_app, dialog):
    app.key("Ctrl+S")
    other = open_app()
    other.click(FAR)
    other.key("Ctrl+S")
    shared, dialog.path = dialog.path, None
    app.trigger("save")
    assert len(read_scene(shared).scene.table) == 301


def test_reopening_a_scene_after_saving_it_shows_what_was_saved(app, questions, dialog):
    app.key("Ctrl+S")
    app.click(FAR)
    questions.answer = "keep"
    open_file(app, dialog.path)
    assert (len(app.table), app.window.isWindowModified()) == (301, False)


@pytest.mark.parametrize("leave", ["quit", "system", "log out"])
def test_quitting_asks_about_pasted_cells_and_keeps_the_copy(app, questions, leave):
    def try_to_leave():
        if leave == "quit":
            app.action("quit").trigger()
        elif leave == "system":
            QApplication.sendEvent(QApplication.instance(), QEvent(QEvent.Type.Quit))
        else:
            app.window.services.closing.log_out(session)
        QApplication.processEvents()

    recovery, session = Recovery(app.window, app.window.services), Session(interactive=True)
    app.window.closed.connect(recovery.end)
    paste(app)
    recovery.copy_now()
    questions.answer = "wait"
    try_to_leave()
    assert app.window.isVisible() and copies() and session.cancelled == (leave == "log out")
    if leave != "system":  # a Quit event that succeeds would end the tests' own application
        questions.answer = "discard"
        try_to_leave()
        assert (app.window.isVisible(), copies(), len(questions.asked)) == (False, [], 2)


@pytest.mark.parametrize("leave", ["script", "forced log out"])
def test_work_that_nobody_was_asked_about_stays_in_the_crash_copy(app, questions, leave):
    recovery = Recovery(app.window, app.window.services)
    app.window.closed.connect(recovery.end)
    app.click(FAR)
    if leave == "script":
        assert app.window.close()
    else:
        app.window.services.closing.log_out(Session(interactive=False))
    assert not questions.asked
    assert [len(read_scene(copy).scene.table) for copy in copies()] == [301]


def test_a_crash_copy_that_cannot_be_written_is_reported_once(app):
    log_to_file()
    (folders.settings() / "recovery").write_text("a file where the folder should be")
    recovery = Recovery(app.window, app.window.services)
    for _ in range(2):
        delete_first_row(app)
        recovery.copy_now()
    (box,) = app.window.findChildren(QMessageBox)
    assert "Could not write" in box.text()
    assert log_path().read_text("utf-8").count("crash copy") == 1


@pytest.mark.parametrize(
    ("answer", "fails", "closes", "finished"),
    [
        ("keep", False, True, True),
        ("keep", True, False, False),
        ("discard", False, True, False),
        ("wait", False, False, False),
    ],
)
def test_quitting_during_an_export_asks(app, questions, dialog, answer, fails, closes, finished):
    def write(path):
        while not go_on.wait(0.005):
            checkpoint()
        if fails:
            raise InputError(msg("There is not enough memory for this."))
        path.touch()

    go_on, questions.answer = threading.Event(), answer
    app.workspace.export("", "", "", write)
    QTimer.singleShot(20, go_on.set)
    app.action("quit").trigger()
    outcome = len(questions.asked), app.window.isVisible(), dialog.path.exists()
    go_on.set()
    assert outcome == (1, not closes, finished)


def test_an_export_never_replaces_the_open_file(app, dialog, csv_file):
    open_file(app, csv_file)
    dialog.path = csv_file.with_name("link.csv")
    dialog.path.hardlink_to(csv_file)
    app.press(app.page("distance-matrix").export)
    assert "not overwritten" in app.problem and csv_file.read_text() == CELLS


def test_a_loaded_table_changes_by_dragging_only_once_unlocked(app, csv_file):
    open_file(app, csv_file)
    loaded, place = app.table, app.canvas.points.places[0]
    app.drag(place, place + 0.3)
    app.click(place + 0.5)
    assert app.table is loaded and "padlock" in app.window.canvas_area.toast.text()
    app.trigger("unlock")
    app.drag(place, place + 0.3)
    assert app.table["age"].values[0] > 20
    open_file(app, csv_file)
    assert not app.action("unlock").isChecked()


def test_returning_to_a_loaded_table_puts_the_spray_away(app):
    app.trigger("faithful")
    loaded = app.table
    app.key("Ctrl+N", "Ctrl+Z")
    app.click((0, 0))
    assert app.table is loaded

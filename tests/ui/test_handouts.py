import json
import time

import pytest
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from clustviz.cli import main
from clustviz.data.samples import sample
from clustviz.scene.storage import read_scene, write_scene
from clustviz.ui.export.documents.exercises import ExercisesDialog
from clustviz.ui.export.documents.practice import PracticeDialog
from clustviz.ui.export.documents.publishing import Publishing
from clustviz.ui.export.documents.report import ReportDialog
from clustviz.ui.export.offscreen import OffscreenRenderer
from clustviz.ui.files import exporter
from tests.handouts.reading import pdf_pages


@pytest.fixture
def target(tmp_path, monkeypatch):
    """Where the file dialogs choose to write."""
    path = tmp_path / "out.md"
    monkeypatch.setattr(exporter, "ask_save_path", lambda *_: path)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    return path


def shown(app, kind):
    return next((each for each in app.window.findChildren(kind) if each.isVisible()), None)


def opened(app, action, kind):
    app.trigger(action)
    return shown(app, kind)


def finish(app):
    app.qtbot.waitUntil(lambda: shown(app, Publishing) is None, timeout=60_000)


def test_the_solution_is_exported_from_the_menu(app, target):
    app.trigger("solution")
    finish(app)
    assert target.read_text("utf-8").startswith("# K-means: worked solution")


def test_a_report_holds_the_notes_and_the_choices_and_so_does_the_scene(app, target, tmp_path):
    dialog = opened(app, "report", ReportDialog)
    QTest.keyClicks(dialog.notes, "Three round groups.")
    for name in ("silhouette", "outliers"):
        app.press(dialog.boxes[name])
    assert not dialog.boxes["new-rows"].isEnabled()
    assert "No new rows" in dialog.boxes["new-rows"].toolTip()
    app.press(dialog.go)
    finish(app)
    text = target.read_text("utf-8")
    assert text.endswith("## Notes\n\nThree round groups.\n")
    assert "### Outliers" in text
    assert "Figure 3. Choose K" in text
    assert "Figure 4" not in text

    write_scene(scene := tmp_path / "work.clustviz", app.workspace.snapshot())
    assert read_scene(scene).scene.report == app.workspace.scene.report
    assert main(["run", str(scene), "--report", str(target)]) == 0
    assert target.read_text("utf-8").partition("## Method")[2] == text.partition("## Method")[2]


def test_notes_outlive_the_dialog_undo_as_one_and_are_not_left_without_asking(app, questions):
    dialog = opened(app, "report", ReportDialog)
    QTest.keyClicks(dialog.notes, "My reading")
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    app.trigger("undo")
    assert app.workspace.scene.report.notes == ""
    app.trigger("redo")
    questions.answer = "wait"
    assert not app.workspace.open_table(sample("iris"))
    assert opened(app, "report", ReportDialog).notes.toPlainText() == "My reading"


def make_exercises(app, count):
    dialog = opened(app, "exercises", ExercisesDialog)
    editor = dialog.form.fields["count"].editor
    editor.setFocus()
    editor.selectAll()
    QTest.keyClicks(editor, f"{count}\t")
    QTest.mouseClick(dialog.go, Qt.MouseButton.LeftButton)


def test_exercises_go_in_a_new_folder(app, target):
    make_exercises(app, 2)
    finish(app)
    folder = target.parent / "exercises-kmeans"
    assert len(json.loads((folder / "answers.json").read_text())) == 2
    assert len(pdf_pages(folder / "questions.pdf")) == 2


def test_the_fields_for_exercises_are_not_squeezed(app):
    dialog = opened(app, "exercises", ExercisesDialog)
    assert dialog.form.height() >= dialog.form.sizeHint().height()
    dialog.reject()


def test_cancelled_exercises_leave_nothing(app, target):
    make_exercises(app, 20)
    progress = shown(app, Publishing)
    app.qtbot.waitUntil(lambda: progress.bar.value() > 100, timeout=60_000)  # it is drawing
    app.press(progress.cancel)
    assert shown(app, Publishing) is None
    assert not list(target.parent.glob("exercises-*"))


def renderers():
    return [each for each in QApplication.topLevelWidgets() if isinstance(each, OffscreenRenderer)]


@pytest.mark.parametrize("work", ["exercises", "film", "preview"])
def test_closing_the_window_ends_the_drawing_at_once(app, target, work):
    if work == "exercises":
        make_exercises(app, 20)
    elif work == "film":
        app.window.exports.export(target.with_suffix(".gif"), QSize(400, 300), chart=False)
    else:
        app.window.exports.ask_for_picture()
    deadline = time.monotonic() + 60
    while not renderers():  # `waitUntil` would look too seldom to see a short drawing
        assert time.monotonic() < deadline
        QApplication.processEvents()
    app.window.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not renderers()
    app.qtbot.wait(30)
    assert not renderers()


def test_a_practice_problem_is_revealed_in_steps_and_leaves_the_work_alone(app):
    scene = app.workspace.scene
    dialog = opened(app, "practice", PracticeDialog)
    first, presses = dialog.problem, 0
    assert not dialog.back.isEnabled()
    while dialog.reveal.isEnabled():
        app.press(dialog.reveal)
        presses += 1
    assert presses == 7  # the start, three assignments, two updates and the answer
    app.press(dialog.another)
    assert dialog.reveal.isEnabled()
    assert dialog.problem.points.tolist() != first.points.tolist()
    assert app.workspace.scene is scene
    points = dialog.problem.points
    app.press(dialog.to_canvas)
    assert app.table["x"].values.tolist() == points[:, 0].tolist()
    assert app.window.windowTitle().startswith("Practice problem")

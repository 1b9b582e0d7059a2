import tomllib

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

from clustviz.core import folders
from clustviz.lessons.reader import shipped
from clustviz.scene.snapshot import Layout
from clustviz.ui.kit.dialogs import KeepOrDiscard
from clustviz.ui.lessons.builder import Builder
from tests.ui.driver import LEFT

AWKWARD = "A \"quoted\" <b>\\ 군집 ''' {n} 🙂"


@pytest.fixture
def path(tmp_path, monkeypatch):
    path = tmp_path / "week 1.toml"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    return path


def builder_of(app):
    return next(each for each in app.window.findChildren(Builder) if each.isVisible())


def back_to_window(app):
    app.window.activateWindow()
    app.qtbot.waitUntil(app.window.isActiveWindow)


def add_stop(app, text):
    app.key("Ctrl+Shift+L")
    builder = builder_of(app)
    QTest.keyClicks(builder.focusWidget(), text)
    back_to_window(app)
    return builder


def click(app, button):
    QTest.mouseClick(button, LEFT)
    app.settle()


def texts(app):
    return [stop.text for stop in app.window.services.building.draft.stops]


def test_a_built_lesson_plays_as_it_was_arranged(app, path):
    app.key("Right", "Right")
    builder, index = add_stop(app, "See the centres"), app.state.index
    QTest.keyClicks(builder.formula, r"\frac{a}{b}")
    QTest.keyClicks(builder.task, "Press x z")
    app.choose("algorithm", "agglomerative")
    app.key("End", "X")
    app.workspace.selection.set_rows([4, 2])
    add_stop(app, "")
    builder.text.insertPlainText(AWKWARD)
    click(app, builder.play)
    back_to_window(app)

    assert (app.widget("words", QLabel).text(), app.state.index) == ("See the centres", index)
    assert app.widget("task", QLabel).text() == "Try: Press x z"
    assert app.window.lesson_bar.formula.page.height > 20
    assert (app.state.run.setup.algorithm_name, app.workspace.layout) == ("kmeans", Layout.USUAL)
    app.key("Alt+Right")
    assert app.widget("words", QLabel).text() == AWKWARD and app.state.is_last
    assert (app.workspace.layout, list(app.workspace.selection.rows)) == (Layout.SWAPPED, [4, 2])


def test_stops_are_moved_removed_and_brought_back(app, path):
    for text in "abc":
        builder = add_stop(app, text)
    click(app, builder.save)
    app.trigger("stop_up")
    assert texts(app) == list("acb")
    app.trigger("remove_stop")
    click(app, builder.save)
    assert len(list(path.parent.glob("*/*.clustviz"))) == 2
    app.trigger("bring_back_stop")
    click(app, builder.save)
    assert [stop["text"] for stop in tomllib.loads(path.read_text("utf-8"))["stop"]] == list("acb")


def test_editing_a_lesson_keeps_its_steps_and_other_languages(app, path):
    course = app.window.course
    course.open(next(p for p in shipped() if "k-means" in p.stem), 2)
    app.settle()
    korean, index = course.stop.text["ko"], app.state.index
    app.trigger("edit_lesson")
    builder = builder_of(app)
    builder.text.setPlainText("Mine")
    click(app, builder.play)
    course.move(2)
    app.settle()
    assert (course.lesson.path, course.stop.text) == (path, {"en": "Mine", "ko": korean})
    assert app.state.index == index


def test_a_mistake_is_named_and_the_work_stays(app, path):
    builder = add_stop(app, "words")
    builder.text.insertPlainText("x" * 1000)
    assert "1,000" in builder.problem.message.text() and texts(app) == ["words" + "x" * 995]
    QTest.keyClicks(builder.formula, r"\left( x^")
    click(app, builder.play)
    assert "stop 1: The formula" in builder.problem.message.text() and not path.exists()


def test_closing_the_builder_keeps_the_work_and_quitting_asks(app, path, questions):
    QTest.keyClick(add_stop(app, "keep me"), Qt.Key.Key_Escape)
    questions.answer = "wait"
    app.window.quit()
    assert app.window.isVisible() and texts(app) == ["keep me"]
    questions.answer = "keep"
    app.window.quit()
    assert not app.window.isVisible() and "keep me" in path.read_text("utf-8")
    assert not list(folders.settings().glob("recovery/*"))


def test_work_that_was_never_saved_is_offered_at_the_next_launch(app, open_app):
    add_stop(app, "lost?")
    app.window.close()
    QApplication.processEvents()
    again = open_app()
    again.window.services.building.recovery.offer()
    click(again, again.window.findChild(KeepOrDiscard).keep)
    assert builder_of(again).text.toPlainText() == "lost?"
    assert again.window.services.building.draft.is_unsaved

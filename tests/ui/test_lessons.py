import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLabel

from clustviz.lessons.reader import read_lesson, shipped
from clustviz.ui.lessons.course import vocabulary
from clustviz.ui.lessons.menu import LessonsMenu
from clustviz.ui.panels.chart_tabs import all_pages
from tests.ui import lesson_claims, picture_lesson_claims
from tests.ui.lesson_claims import Pane

CLAIMS = lesson_claims.CLAIMS | picture_lesson_claims.CLAIMS
MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")


def numerals(stop, language):
    return re.findall(r"(?<!PC)\d+(?:[,.]\d+)*%?", f"{stop.text[language]} {stop.task[language]}")


def spelt_like(numeral, value):
    if "." not in numeral and "%" not in numeral and abs(value) < 1000:
        return f"{value:g}"  # a count is exact
    decimals = len(numeral.rstrip("%").partition(".")[2])
    return format(value, f",.{decimals}{'%' if '%' in numeral else 'f'}")


def begin(app, name):
    app.window.findChild(LessonsMenu).aboutToShow.emit()
    app.trigger(name)
    return app.window.course


def open_own(app, monkeypatch, path, content):
    path.write_text(content, "utf-8")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    app.key("Ctrl+L")


def words(app):
    return app.widget("words", QLabel).text()


@pytest.mark.parametrize("name", [path.stem for path in shipped()])
def test_a_lesson_shows_what_it_says(app, name):
    course, bar = begin(app, name), app.window.lesson_bar
    claims = CLAIMS[name](app)
    for number, stop in enumerate(course.lesson.stops, 1):
        if number > 1:
            app.trigger("next_stop")
        assert (bar.counter.text(), app.problem) == (f"{number} / {len(course.lesson.stops)}", None)
        assert words(app) == " ".join(stop.text["en"].split())
        assert app.canvas.tool.name == stop.tool
        assert all(page.applies(app.state) for page in all_pages() if page.name == stop.place.page)
        for label in bar.findChildren(QLabel):
            assert not label.isVisible() or label.heightForWidth(label.width()) <= label.height()

        said, real = numerals(stop, "en"), next(claims)
        assert said == [spelt_like(*pair) for pair in zip(said, real, strict=True)], number
        assert set(numerals(stop, "ko")) == set(said), number
    assert next(claims, None) is None
    assert not app.action("next_stop").isEnabled()


def test_a_stop_is_as_written_whatever_the_student_did(app):
    begin(app, "02-k-means")
    app.key("Alt+Right")
    written = app.workspace.snapshot()
    for keys in (["Alt+Right", "Alt+Left"], ["Ctrl+R"]):
        app.type("n_clusters", 5)
        app.key("End", *keys)
        now = app.workspace.snapshot()
        assert (now.scene.panes, now.steps) == (written.scene.panes, written.steps)
    assert not app.window.documents.has_unsaved_work


def test_quick_clicks_all_count_and_the_canvas_stays_put(app):
    course = begin(app, "02-k-means")
    size = app.canvas.size()
    for _ in range(4):
        app.action("next_stop").trigger()
    app.settle()
    assert (course.index, app.canvas.size()) == (4, size)


def test_the_stop_and_the_students_work_outlast_a_rebuild(app):
    begin(app, "02-k-means")
    app.key("Alt+Right", "End")
    before = words(app)
    app.trigger("present")
    assert (words(app), app.state.is_last) == (before, True)
    app.key("Alt+Right")  # with the menus tucked away
    assert app.window.lesson_bar.counter.text() == "3 / 5"


def test_closing_leaves_the_scene_and_undo_brings_back_the_one_before(app):
    mine = app.table
    begin(app, "12-pca")
    app.trigger("close_lesson")
    assert not app.window.lesson_bar.isVisible()
    assert app.state.run.setup.algorithm_name == "pca"
    app.trigger("undo")
    assert app.table is mine


def test_the_example_in_the_manual_plays(app, monkeypatch, tmp_path):
    open_own(
        app, monkeypatch, tmp_path / "moons.toml", re.search(r"(?s)```toml(.*?)```", MANUAL)[1]
    )
    app.trigger("next_stop")
    assert words(app) == "DBSCAN follows each moon."
    assert Pane(app).agreement < 0.5 < Pane(app, 1).agreement == 1


def test_a_lesson_opens_like_any_other_file(app):
    path = list(shipped())[5]
    app.window.files.open(path)
    app.settle()
    assert app.window.lesson_bar.title.text() == "DBSCAN, and choosing ε"
    app.trigger("ko")
    assert app.window.lesson_bar.title.text() == "DBSCAN과 ε 고르기"
    assert "핵심점" in words(app)


def test_the_manual_lists_every_name():
    assert [name for names in vocabulary() for name in names if f"`{name}`" not in MANUAL] == []


def test_a_lecturers_text_stays_text_and_a_mistake_changes_nothing(app, monkeypatch, tmp_path):
    path = tmp_path / "mine.toml"
    good = 'title = "R&D"\n[[stop]]\ntext = "<b>a<30</b> {n}"\n[[stop]]\ntext = "x"\nstep = "fly"'
    open_own(app, monkeypatch, path, good)
    scene = app.workspace.scene
    assert app.widget("words", QLabel).textFormat() == Qt.TextFormat.PlainText
    app.trigger("next_stop")
    assert app.problem == "mine.toml, stop 2: The run has no step “fly”."
    path.write_text(good + "\npage = 'nowhere'", "utf-8")
    app.key("Ctrl+R")
    assert "stop 2: “nowhere” is not a value for page" in app.problem
    assert (words(app), app.workspace.scene) == ("<b>a<30</b> {n}", scene)


def test_every_shipped_word_is_in_both_languages():
    for path in shipped():
        lesson = read_lesson(path, vocabulary())
        for part in (lesson.title, *(p for stop in lesson.stops for p in (stop.text, stop.task))):
            assert re.search("[가-힣]", part["ko"]) and not re.search("[가-힣]", part["en"])

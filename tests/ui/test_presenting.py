"""Small and large screens, the clicker, the settings in reach, and the manual."""

import numpy as np
import pytest
from PySide6.QtCore import QSize, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

import clustviz
from clustviz.data.samples import sample
from clustviz.lessons.reader import shipped
from clustviz.scene.snapshot import Layout
from clustviz.ui.app.manual import Manual
from clustviz.ui.app.sizes import usual_zoom
from clustviz.ui.kit.theme import theme


def begin(app, name, stop=1):
    app.window.course.open(next(path for path in shipped() if name in path.stem), stop - 1)
    app.settle()
    return app.window.course


def play(app, path, content):
    path.write_text(content, "utf-8")
    app.window.files.open(path)
    app.settle()


def test_the_first_window_leaves_room_for_its_title_bar_and_has_a_run_worth_watching(qtbot):
    window = clustviz.show(block=False)
    try:
        assert window.height() + 30 <= window.screen().availableSize().height()
        assert clustviz.run(window.workspace.scene.table, "kmeans").n_iter >= 5
    finally:
        window.close()


@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_mode_fits_a_small_screen(app, language):
    app.trigger(language)
    begin(app, "dbscan", 2)
    for key in ("X", "Z", "Shift+Z", "Esc", "F5", "Ctrl+2", "Ctrl+,"):
        app.key(key)
        app.window.resize(1024, 576)
        app.settle()
        assert app.window.size() == QSize(1024, 576), key
        for button in app.window.transport.findChildren(QAbstractButton):
            assert not button.isVisible() or button.width() >= button.minimumSizeHint().width()


def test_text_grows_and_shrinks_and_the_choice_is_remembered(app, open_app):
    def height():
        return app.window.explanation.sentence.fontMetrics().height()

    usual = height()
    app.key("Ctrl+-", "Ctrl+-")
    assert height() < usual
    app.key("Ctrl+0")
    assert height() == usual
    app.key("Ctrl+=")
    assert height() > usual and open_app().window.appearance.zoom == theme().zoom > 1
    assert usual_zoom(QSize(1920, 1080), False) > usual_zoom(QSize(1366, 768), False) == 1


def test_the_setting_that_a_stop_mentions_is_in_reach_when_presenting(app):
    begin(app, "distances", 2)
    app.key("F5")
    app.type("p", 4)
    assert app.values["p"] == 4
    assert not any(field.isVisible() for field in app.window.findChildren(object, "noise"))
    app.key("Ctrl+,")
    assert app.widget("scale").isVisible()


def test_the_canvas_keeps_half_of_the_window_in_a_lesson(app):
    begin(app, "k-means")
    assert app.canvas.width() * app.canvas.height() > app.window.width() * app.window.height() / 2


def test_two_keys_run_a_whole_lesson_and_go_on_to_the_next(app):
    course = begin(app, "01")
    first, seen = course.lesson.path, set()
    for _ in range(30):
        if course.lesson.path == first:
            seen.add(course.index)
            app.key("PgDown")
    assert (seen, course.lesson.path.stem, course.index) == (set(range(5)), "02-k-means", 0)
    app.key("PgUp")
    assert (course.lesson.path, course.index) == (first, 4)


def test_the_clicker_steps_the_run_but_never_past_the_next_stop(app, tmp_path):
    course = app.window.course
    play(
        app,
        tmp_path / "a.toml",
        'title = "t"\n[[stop]]\ntext = "a"\n[[stop]]\ntext = "b"\nstep = 3',
    )
    places = []
    for key in ("PgDown", "PgDown", "PgUp", "PgDown", "PgDown", "PgDown"):
        app.key(key)
        places.append((course.index, app.workspace.player.position))
    assert places == [(0, 1), (0, 2), (0, 1), (0, 2), (1, 3), (1, 4)]


def test_a_stop_carries_its_layout_axes_and_angles_but_not_the_way_there(app, tmp_path):
    first = 'data = { sample = "iris" }\nlayout = "swapped"\naxes = [1, 2, 3]\nangles = [50, 10]'
    play(
        app,
        tmp_path / "a.toml",
        f'title = "t"\n[[stop]]\ntext = "a"\n{first}\n[[stop]]\ntext = "b"',
    )
    app.page("working")
    app.key("X", "Alt+Right")
    workspace = app.workspace
    assert (app.window.course.index, app.window.chart_tabs.page.name) == (1, "cost")
    assert (workspace.layout, workspace.scene.axes) == (Layout.SWAPPED, (1, 2, 3))
    assert workspace.angles == (50, 10)


def test_the_view_zooms_in_to_count_neighbours_and_out_again(open_app):
    app = open_app(None, "dbscan")
    whole = app.canvas.view.scale[0]
    app.key("G")
    assert app.canvas.view.scale[0] * app.state.run.outcome.fields["eps"] > 80
    app.trigger("select")
    np.testing.assert_allclose(app.canvas.view.scale[0], whole)


def test_an_opened_table_shows_its_result_and_so_does_the_next_algorithm(open_app):
    app = open_app(sample("iris"))
    assert app.state.index == 0
    app.choose("algorithm", "dbscan")
    assert app.state.index == 0
    app.window.files.open_sample("wine")
    app.settle()
    assert app.state.is_last
    app.choose("algorithm", "agglomerative")
    assert app.state.is_last and app.state.run.setup.algorithm_name == "agglomerative"


def test_help_opens_the_manual_with_its_links_and_search(app):
    app.trigger("manual")
    manual = app.window.findChild(Manual)
    assert manual.text.toPlainText().startswith("Start here")
    picture = manual.text.document().resource(QTextDocument.ImageResource, "images/window.png")
    assert 400 < picture.width() <= manual.text.viewport().width()
    manual.text.anchorClicked.emit(QUrl("lessons.md#phases"))
    assert manual.contents.currentItem().text() == "Lessons"
    assert manual.text.verticalScrollBar().value() > 0
    QTest.keyClicks(manual.search, "perplexity")
    assert manual.text.textCursor().selectedText().lower() == "perplexity"


def test_a_short_screen_shows_the_sentence_until_a_page_is_chosen(app):
    app.window.resize(1024, 540)
    begin(app, "k-means", 2)
    sentence, pages = app.window.explanation.sentence, app.window.chart_tabs
    assert sentence.isVisible() and not pages.current.isVisible()
    pages.chooser.list.activated.emit(0)
    app.settle()
    assert pages.current.height() > 150 and not sentence.isVisible()


def test_two_panes_are_equally_wide_after_the_canvas_was_small(app):
    app.key("X", "X", "Ctrl+2")
    left, right = app.window.canvas_area.canvases
    assert abs(left.width() - right.width()) <= 1

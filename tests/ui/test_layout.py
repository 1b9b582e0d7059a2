import numpy as np
import pytest

from clustviz.scene.snapshot import Layout
from clustviz.scene.storage import write_scene
from clustviz.ui.kit.magnify import magnification


def area(widget):
    return widget.width() * widget.height() * widget.isVisible()


def test_the_page_swaps_with_the_canvas_and_fills_the_window(app):
    page, canvas = app.window.chart_tabs, app.canvas
    usual = area(page), area(canvas)
    app.key("X")
    assert area(page) > 1.5 * area(canvas) > 0
    app.trigger("maximize")
    assert area(page) > 0.7 * area(app.window) and not canvas.isVisible()
    app.key("Right")
    assert app.state.index and app.window.explanation.sentence.isVisible()
    app.key("Esc")
    assert app.workspace.layout is Layout.SWAPPED
    app.key("X")
    assert (area(page), area(canvas)) == pytest.approx(usual, rel=0.02)
    app.key("Shift+Z")
    assert area(canvas) > 0.65 * area(app.window) and not page.isVisible()


def test_a_larger_page_has_larger_type_and_still_follows_the_pointer(app):
    app.key("End")
    chart = app.page("silhouette").chart
    assert magnification(chart) == 1
    app.key("Z")
    assert magnification(chart) > 1.15
    assert chart.view.box.right() * magnification(chart) == pytest.approx(chart.width(), rel=0.03)
    middle = (chart.view.low + chart.view.high) / 2
    app.hover(middle, chart)
    np.testing.assert_allclose(chart.pointer.place, middle)


def test_a_scene_and_a_change_of_theme_keep_the_layout(app, tmp_path):
    app.page("table")
    app.key("Z", "Ctrl+D")
    write_scene(tmp_path / "a.clustviz", app.workspace.snapshot())
    app.key("Z", "Ctrl+D")
    app.window.files.open(tmp_path / "a.clustviz")
    app.settle()
    assert app.window.chart_tabs.page.name == "table" and not app.canvas.isVisible()


def test_a_problem_shows_while_the_canvas_is_hidden(app, tmp_path):
    app.key("Z")
    app.window.files.open(tmp_path / "absent.csv")
    app.settle()
    assert "absent.csv" in app.problem


def test_the_explanation_gives_way_to_a_page_that_is_not_about_the_step(app):
    app.page("pair")
    assert not app.window.explanation.isVisible()
    app.page("cost")
    assert app.window.explanation.lines[0].isVisible()

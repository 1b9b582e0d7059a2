"""A drag ends when what it began on is replaced from elsewhere."""

import numpy as np
import pytest

from clustviz.ui.pages.progress import ProgressChart
from tests.ui.driver import RIGHT, Held
from tests.ui.test_canvas import FAR

INTERRUPTIONS = {
    "undo": lambda app: app.workspace.undo(),
    "method": lambda app: app.workspace.change(algorithm="dbscan"),
    "data": lambda app: app.window.files.generate("moons"),
}


def hold(plot, place, *button):
    return Held(plot, plot.view.to_pixels(place), *button)


def finish(app, held):
    held.move(held.pixel + np.array([40, -60]))
    held.release()
    app.settle()


@pytest.fixture
def tree(open_app):
    """The window on a finished tree, its dendrogram, and a place on the cut."""
    app = open_app(None, "agglomerative")
    app.key("End")
    chart = app.page("dendrogram").chart
    return app, chart, (150, chart._cut_in_view())


@pytest.mark.parametrize("interruption", INTERRUPTIONS)
@pytest.mark.parametrize("tool", ["select", "spray", "erase"])
def test_a_drag_on_the_canvas_changes_nothing_once_the_scene_is_replaced(app, tool, interruption):
    app.trigger(tool)
    before, held = app.workspace.scene, hold(app.canvas, app.canvas.points.places[0])
    held.move(held.pixel + 20)
    assert app.canvas.is_pressed and app.workspace.scene is not before  # its own edit goes on
    INTERRUPTIONS[interruption](app)
    scene = app.workspace.scene
    app.settle()
    finish(app, held)
    assert app.workspace.scene is scene


def test_a_press_is_no_click_on_other_data(app):
    held = hold(app.canvas, FAR)
    INTERRUPTIONS["data"](app)
    scene = app.workspace.scene
    app.settle()
    held.release()
    assert app.workspace.scene is scene


def test_a_pan_ends_with_its_pane(app):
    app.trigger("compare")
    held = hold(app.canvas, FAR, RIGHT)
    held.move(held.pixel + 20)
    app.workspace.undo()
    view = app.workspace.view
    finish(app, held)  # the closed canvas is not deleted yet
    assert (app.workspace.scene.active, app.workspace.view) == (0, view)


@pytest.mark.parametrize("pressed", ["before", "after"])
def test_a_cut_is_not_dragged_for_another_method(tree, pressed):
    app, chart, cut = tree
    held = hold(chart, cut) if pressed == "before" else None
    app.workspace.change(algorithm="gmm")
    scene = app.workspace.scene
    finish(app, held or hold(chart, cut))  # the tree stays until the new run has a frame
    assert app.workspace.scene is scene and app.problem is None


def test_a_drag_ends_when_its_page_is_turned(tree):
    app, chart, cut = tree
    held = hold(chart, cut)
    held.move(held.pixel - 20)
    app.page("silhouette")
    assert not chart.is_pressed


def test_a_drag_whose_release_went_to_a_dialog_does_not_go_on(app):
    app.trigger("spray")
    hold(app.canvas, FAR)
    scene = app.workspace.scene
    app.hover(app.canvas.points.places[0])
    assert app.workspace.scene is scene and not app.canvas.is_pressed


def test_a_drag_along_the_steps_survives_a_reset(app):
    app.key("End")
    chart = app.page("cost").findChild(ProgressChart)
    held = hold(chart, chart.view.middle)
    app.trigger("reset")  # which leaves no step on the chart
    finish(app, held)
    assert app.state.index == 0

import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

import clustviz
from clustviz.core import folders
from clustviz.data.generators import generate
from clustviz.data.samples import sample
from clustviz.ui.app.crash_log import report_faults
from clustviz.ui.plot import rasteriser
from clustviz.ui.tools.drawing import Place
from tests.benchmarks.harness import blobs

FAR = (4.5, 4.5)  # no point of the opening scene is near


def xy(table):
    return np.column_stack([table["x"].values, table["y"].values])


def corners(app):
    return np.array([app.canvas.view.low, app.canvas.view.high])


def test_three_drawn_blobs_reach_their_first_step_in_five_actions(app):
    app.key("Ctrl+N")
    assert app.problem is None
    for place in [(-3, -2), (3, -2), (0, 3)]:
        app.click(place)
    app.key("Right")
    assert (len(app.table), app.state.index) == (75, 1)
    app.key("End")
    assert np.bincount(app.state.labels).tolist() == [25, 25, 25]


def test_points_can_be_drawn_while_an_earlier_run_is_stuck_compiling(app, qtbot):
    released = threading.Event()
    app.workspace.player.worker.start(released.wait, print, print)
    try:
        app.action("new").trigger()
        qtbot.waitUntil(lambda: len(app.canvas.points.places) == 0)
        app.settle = lambda: None
        app.click((0, 0))
        qtbot.waitUntil(lambda: len(app.canvas.points.places) == 25)
    finally:
        released.set()


def test_a_click_places_a_point_even_if_it_wobbles_and_the_view_stays(app):
    before, pixel = corners(app), 1 / app.canvas.view.scale[0]
    app.drag(FAR, np.add(FAR, 3 * pixel))
    np.testing.assert_allclose(xy(app.table)[300:], [FAR])
    np.testing.assert_allclose(corners(app), before)


def test_a_drag_pans_and_f_fits_again(app):
    before = corners(app)
    app.drag(FAR, (2.5, 4.5))
    assert len(app.table) == 300
    np.testing.assert_allclose(corners(app), before + np.array([2, 0]), atol=1e-6)
    app.key("+")
    assert np.ptp(corners(app)[:, 0]) < np.ptp(before[:, 0])
    app.key("F")
    np.testing.assert_allclose(corners(app), before)


def test_one_click_shows_what_an_outlier_does_from_the_same_start(app):
    app.key("End")
    before = app.state.run.outcome.fields
    app.click(FAR)
    after = app.state.run.outcome.fields
    assert app.state.is_last
    np.testing.assert_array_equal(after["initial_centers"], before["initial_centers"])
    assert after["inertia"] > before["inertia"]


def test_an_edit_part_way_keeps_the_stage_of_the_run(app):
    app.key(*["Right"] * 4)
    app.click(FAR)
    assert (app.state.phase.name, app.state.detail.half_step) == ("update", 1)


def test_a_point_placed_on_scaled_data_gets_the_units_of_the_axes(open_app):
    app = open_app(sample("faithful"))
    app.key("P")
    app.click(app.state.projection.from_units(np.array([2.0, 90.0])))
    assert [column.values[-1] for column in app.table.columns] == pytest.approx([2, 90])
    assert app.canvas.view.scale[0] == pytest.approx(-app.canvas.view.scale[1], rel=0.01)


def test_spray_erase_and_parameters_each_undo_as_one(app):
    tables = [app.table]
    app.key("S")
    app.drag((-5, 4), (-3, 4))
    tables.append(app.table)
    app.key("E")
    app.drag((-4, -1.6), (-2, -1.6))
    tables.append(app.table)
    assert len(tables[1]) > 325
    assert len(tables[2]) < len(tables[1]) - 10
    app.type("n_clusters", 5)
    app.key("Ctrl+Z")
    assert app.values["n_clusters"] == 3
    for table in reversed(tables):
        assert app.state.run.table is table
        app.key("Ctrl+Z")
    app.key("Ctrl+Y", "Ctrl+Y", "Ctrl+Y")
    assert (app.table, app.values["n_clusters"]) == (tables[2], 5)


def test_selecting_moving_and_deleting(open_app):
    points = np.array([[0, 0], [1, 0], [5, 5], [6, 4], [3, 9]], float)
    app = open_app(points)
    app.key("V")
    app.drag((-0.5, -0.4), (2, 1))
    app.click((3, 9), keys=Qt.KeyboardModifier.ShiftModifier)
    assert app.workspace.selection.rows.tolist() == [0, 1, 4]
    app.drag((1, 0), (2, 2))
    np.testing.assert_allclose(xy(app.table), [[1, 2], [2, 2], [5, 5], [6, 4], [4, 11]])
    app.key("Del")
    np.testing.assert_allclose(xy(app.table), points[2:4])


def test_hovering_shows_the_row(open_app):
    app = open_app(sample("usarrests"))
    app.key("End")
    lines = app.hover(app.canvas.points.places[1]).splitlines()
    assert lines[:3] == ["Alaska (row 2)", "Murder: 10", "Assault: 263"]
    assert lines[-1] == f"Cluster {app.state.labels[1]}"
    assert app.workspace.highlight.rows.tolist() == [1]


def test_centres_can_be_placed_dragged_and_given_up(app):
    app.choose("init", "by hand")
    app.click((-4, 3))
    app.click((4, 3))
    assert app.values["n_clusters"] == 2
    app.drag((4, 3), (1, -4))
    np.testing.assert_allclose(app.values["init"], [(-4, 3), (1, -4)])
    app.key("End")
    expected = clustviz.run(app.table, "kmeans", init=app.values["init"])
    np.testing.assert_array_equal(app.state.labels, expected.labels)
    app.type("n_clusters", 4)
    assert (app.values["init"], app.problem) == ("k-means++", None)


def test_the_cost_chart_seeks_and_a_bar_replays_its_start(open_app):
    app = open_app(blobs(400, 2, centres=8), n_clusters=8, init="random")
    app.key("End")
    page, costs = app.page("cost"), app.state.run.outcome.fields["start_inertias"]
    app.click((1.5, page.cost.view.high[1] * 0.9), page.cost)
    assert (app.state.phase.name, app.state.detail.half_step) == ("assign", 2)
    app.key("End")
    app.click((costs.argmax(), costs.max() / 2), page.starts)
    assert app.state.run.outcome.fields["inertia"] == costs.max()


def test_more_than_two_features_are_never_passed_off_as_a_plane(open_app):
    app = open_app(sample("wine"))
    assert str(app.state.projection.caption) == "Computed in 13 dimensions, shown on PC1 and PC2"
    assert not app.widget("cells").isEnabled()
    assert not app.action("place").isEnabled()
    app.key("End")
    labels = app.state.labels
    app.window.canvas_area.axes.boxes[0].activated.emit(2)
    app.settle()
    assert app.state.projection.columns == ("ash", "alcohol")
    assert app.state.labels is labels or (app.state.labels == labels).all()


def test_too_few_points_give_a_plain_message_and_lose_nothing(app):
    app.key("Ctrl+N", "P")
    app.click((0, 0))
    assert app.problem == "There is only 1 distinct point, so 3 clusters cannot be made."
    assert not app.action("step").isEnabled()
    app.click((1, 1))
    app.click((2, 0))
    assert (app.problem, len(app.table)) == (None, 3)


def test_the_columns_of_an_empty_table_are_no_points(app):
    app.key("Ctrl+N")
    app.workspace.change(algorithm="kmedoids", cluster="columns")
    app.settle()
    assert len(app.canvas.points.places) == 0


def test_a_value_that_is_refused_stays_as_typed(app):
    app.type("noise", "lots")
    assert "Noise level must be a number" in app.problem
    app.key("Right")
    assert app.widget("noise").editor.text() == "lots"
    app.type("noise", 2)
    np.testing.assert_array_equal(xy(app.table), xy(generate("blobs", noise=2)))


@pytest.mark.parametrize("count", [300, 30_000])
def test_points_are_painted_where_they_are_in_their_clusters_colour(open_app, count):
    rasteriser.compile_now()
    app = open_app(generate("blobs", count=count, noise=0.3))
    for name in ("cells", "trails"):
        app.press(app.widget(name))
    app.key("End")
    app.canvas.hold_glide(1)
    image, view = app.canvas.grab().toImage(), app.canvas.view
    stars = app.state.detail.positions
    clear = np.linalg.norm(xy(app.table) - stars[app.state.labels], axis=1) * view.scale[0] > 18
    hits = [
        image.pixelColor(*view.to_pixels(xy(app.table)[row]).astype(int))
        == app.canvas.context.palette.colour(app.state.labels[row])
        for row in np.flatnonzero(clear)[:200]
    ]
    assert np.mean(hits) > 0.7
    assert image.pixelColor(*view.to_pixels((0, -1)).astype(int)) == QColor("white")


def test_an_unexpected_exception_is_logged_and_shown_and_the_work_survives(app, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # so that it is put back
    report_faults(app.workspace)
    app.click(FAR)
    monkeypatch.setattr(Place, "click", lambda *_: [][0])
    app.click((4, -4))
    assert "IndexError" in app.problem
    assert "IndexError" in (folders.settings() / "faults.log").read_text()
    app.key("End")
    assert len(app.state.labels) == 301

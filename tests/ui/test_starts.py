"""Choosing starts by typing and clicking, and snapping to the grid."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtTest import QTest

from clustviz.export.script import script_for
from clustviz.ui.canvas.layers.grid import GRID
from clustviz.ui.canvas.layers.marks import STAR
from clustviz.ui.plot import labels
from tests.test_given_starts import POINTS, exercise  # noqa: F401


def type_start(app, text):
    line = app.widget("typed_start")
    line.setFocus()
    line.selectAll()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)
    app.settle()
    return line


def test_typed_centres_and_a_click_near_a_point(open_app, exercise):  # noqa: F811
    app = open_app(exercise, "kmeans")
    app.trigger("centres")
    type_start(app, "A (3, 3.5)")
    assert app.values["init"] == ("A", (3, 3.5))
    app.click(POINTS[4] + 0.05)
    assert (app.values["init"][2], app.values["n_clusters"]) == ("E", 3)
    assert app.widget("typed_start").text() == "A, (3, 3.5), E"
    line = type_start(app, "A, Z")
    assert "“Z”" in app.problem
    assert (line.text(), len(app.values["init"])) == ("A, Z", 3)


def test_medoids_are_clicked_and_the_script_repeats_them(open_app, exercise):  # noqa: F811
    app = open_app(exercise, "kmedoids", exclude=["B"])
    app.choose("init", "by hand")
    app.click(POINTS[3] + 0.4)
    app.click(POINTS[6])
    assert app.values["init"] == ("D", "G")
    assert "The starting medoids are D, G" in app.sentence
    assert "init=[2, 5]" in script_for(app.state.run)


def test_points_snap_to_the_grid_while_it_is_shown(open_app):
    app = open_app(POINTS)
    app.click([4.2, 2.9])
    assert app.table["x"].values[-1] == pytest.approx(4.2, abs=0.05)
    app.key("Ctrl+Z")
    app.workspace.propose(app.workspace.scene.switched(GRID.name, True))
    app.settle()
    app.click([4.2, 2.9])
    app.trigger("select")
    app.drag(POINTS[1], [2.8, 6.3])
    placed = np.column_stack([column.values for column in app.table.features])
    assert placed[[-1, 1]].tolist() == [[4, 3], [3, 6]]


@pytest.mark.parametrize("axes", [None, "tsne"])
def test_a_click_chooses_a_point_in_3d_and_in_a_layout(open_app, axes):
    points = np.random.default_rng(0).integers(0, 50, (40, 3))
    app = open_app(points)
    app.workspace.propose(replace(app.workspace.scene, axes=axes))
    app.trigger("centres")
    app.canvas.hold_glide(1)
    app.click(app.canvas.context.projection.positions[7])
    assert app.values["init"] == (tuple(points[7]),)


@pytest.mark.parametrize("algorithm", ["kmeans", "kmedoids"])
def test_a_start_follows_its_row_to_a_new_name(open_app, exercise, algorithm):  # noqa: F811
    app = open_app(exercise, algorithm, init=["A", "D"])
    app.page("table").view.edits.typing_into(3, 1)("Depot")
    app.settle()
    assert (app.values["init"], app.problem) == (("A", "Depot"), None)
    app.trigger("undo")
    assert app.values["init"] == ("A", "D")


def test_names_of_points_keep_off_the_centres(open_app, exercise, monkeypatch):  # noqa: F811
    app, drawn = open_app(exercise, "kmeans", init=["A", "D", "G"]), []
    place = labels._placed
    monkeypatch.setattr(labels, "_placed", lambda *given: drawn.append(place(*given)) or drawn[-1])
    app.canvas.redraw()
    app.settle()
    (names, hidden), reach = drawn[-1], STAR * 0.6
    assert (len(names), hidden) == (len(POINTS), 0)
    for x, y in app.canvas.view.to_pixels(POINTS[[0, 3, 6]]):
        star = QRectF(x - reach, y - reach, 2 * reach, 2 * reach).adjusted(1, 1, -1, -1)
        assert not any(area.intersects(star) for _, area, _ in names)

"""Legends, names, the grid, and colouring by a column."""

import itertools

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest

from clustviz.data.samples import sample
from clustviz.data.table import Column, Kind, Role, Table
from clustviz.scene.storage import read_scene, write_scene
from clustviz.ui.canvas.layers.grid import grid_spacing
from clustviz.ui.kit.theme import DARK, LIGHT, PRINT, theme, using_theme
from clustviz.ui.plot.labels import draw_labels
from clustviz.ui.plot.palette import Palette, ramp
from clustviz.ui.plot.sketch import Medium, Sketch


def islands(count):
    middles = np.array([divmod(k, 5) for k in range(count)]) * 10.0
    return (middles[:, None] + np.random.default_rng(0).normal(size=(count, 8, 2))).reshape(-1, 2)


def finish(app):
    app.key("End")
    for canvas in app.window.canvas_area.canvases:
        canvas.hold_glide(1)


def legend(canvas):
    return [item.text for item in canvas.legend_items]


def colour_by(app, name):
    box = app.widget("colour_by")
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(name), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    box.hidePopup()
    app.window.activateWindow()
    app.settle()


@pytest.mark.parametrize("style", [LIGHT, DARK, PRINT])
def test_twenty_clusters_have_twenty_marks(style):
    with using_theme(style):
        marks = [(Palette().colour(k), Palette().shape(k)) for k in range(20)]
    for (one, shape), (other, other_shape) in itertools.combinations(marks, 2):
        apart = np.linalg.norm(np.subtract(one.getRgb(), other.getRgb()))
        assert shape != other_shape or apart > 60


def test_the_legend_lists_twenty_clusters_below_the_points_in_both_panes(open_app):
    app = open_app(islands(20), "kmeans", n_clusters=20)
    box = app.canvas.view.box
    finish(app)
    assert app.canvas.view.box == box  # the room was there from the start
    app.trigger("compare")
    for canvas in app.window.canvas_area.canvases:
        assert [item.entry.short_name for item in canvas.legend_items] == list(map(str, range(20)))
        assert canvas.footer.top() > canvas.view.box.bottom()
        assert all(item.x + item.width <= canvas.footer.width() for item in canvas.legend_items)


def test_a_legend_without_room_says_how_many_it_leaves_out(open_app):
    app = open_app(islands(90), "kmeans", n_clusters=90, n_init=1)
    finish(app)
    app.trigger("compare")
    *listed, rest = legend(app.canvas)
    assert rest == f"and {90 - len(listed)} more"


def test_compared_panes_have_one_scale_even_after_an_edit(app):
    far = np.flatnonzero(app.table.columns[0].values > 0)
    app.workspace.selection.set_rows(far)
    app.key("Del")
    app.trigger("compare")
    one, other = (canvas.view for canvas in app.window.canvas_area.canvases)
    np.testing.assert_allclose(one.scale, other.scale, rtol=1e-6)
    np.testing.assert_allclose(one.low, other.low, rtol=1e-6)


def test_ten_classes_have_ten_colours_which_no_centre_shares(open_app):
    app = open_app(sample("digits"), "kmeans", n_clusters=10, n_init=1)
    finish(app)
    app.press(app.widget("classes"))
    colours = set(app.canvas.points.colours.tolist())
    assert len(colours) == 10
    assert not colours & set(app.canvas.context.palette.colours(np.arange(10)).tolist())
    assert sum(item.entry.short_name is not None for item in app.canvas.legend_items) == 20


def test_colouring_by_a_column_is_undone_saved_and_leaves_the_run_alone(open_app, tmp_path):
    app = open_app(sample("iris"), "kmeans", n_clusters=3)
    finish(app)
    run, before, name = app.state.run, app.canvas.points, "petal length (cm)"
    colour_by(app, name)
    points, values = app.canvas.points, app.table[name].values
    assert app.state.run is run
    np.testing.assert_array_equal(points.shapes, before.shapes)
    assert QColor(int(points.colours[values.argmin()])) == QColor(theme().ramp[0])
    assert QColor(int(points.colours[values.argmax()])) == QColor(theme().ramp[-1])
    assert len(set(points.colours.tolist())) == len(set(values))
    scale = app.canvas.legend_items[0].entry.scale
    assert (scale.low, scale.high) == ("1", "6.9")
    write_scene(tmp_path / "s.clustviz", app.workspace.snapshot())
    assert read_scene(tmp_path / "s.clustviz").scene.colour_by == name
    app.trigger("undo")
    np.testing.assert_array_equal(app.canvas.points.colours, before.colours)
    assert app.widget("colour_by").currentText() == "Cluster"


def test_words_missing_values_and_constants_can_colour_the_points(open_app):
    table = Table(
        (
            Column("x", np.arange(4.0)),
            Column("y", np.arange(4.0) ** 2),
            Column("kind", [0, 1, np.nan, 1], Kind.CATEGORICAL, Role.IGNORED, ("a", "b")),
            Column("same", [7, 7, 7, np.nan], role=Role.IGNORED),
            Column("empty", [np.nan] * 4, role=Role.IGNORED),
        )
    )
    app = open_app(table, "kmeans", n_clusters=2)
    colour_by(app, "kind")
    assert legend(app.canvas) == ["kind:", "a (1)", "b (2)", "Missing value (1)"]
    colour_by(app, "same")
    assert legend(app.canvas) == ["same:  7", "Missing value (1)"]
    colour_by(app, "empty")
    assert legend(app.canvas) == ["empty:", "Missing value (4)"]


def test_names_overlap_nothing_and_those_without_room_are_counted(app):
    view, image = app.canvas.view, QImage(900, 900, QImage.Format.Format_RGB32)
    anchors = np.random.default_rng(0).normal(300, 25, (50, 2))
    with QPainter(image) as painter:
        sketch = Sketch(painter, view, Medium())
        hidden = draw_labels(sketch, anchors, ["North Carolina"] * 50, "black")
    assert 0 < hidden == 50 - len(sketch.taken) < 50
    assert not any(a.intersects(b) for a, b in itertools.combinations(sketch.taken, 2))
    assert not any(area.contains(*anchor) for area in sketch.taken for anchor in anchors)


def test_the_legend_says_how_many_names_are_hidden(open_app):
    app = open_app(sample("usarrests"), "kmeans")
    app.canvas.zoom(0.2)
    app.settle()
    assert "names are hidden" in legend(app.canvas)[-1]
    app.canvas.zoom(15)
    app.settle()
    assert "hidden" not in legend(app.canvas)[-1]


def test_the_grid_has_a_line_at_every_whole_number(open_app):
    app = open_app(np.array([[0, 0], [3, 4], [9, 1], [8, 7.0]]), "kmedoids", n_clusters=2)

    def is_blank(place):
        x, y = app.canvas.view.to_pixels(place).astype(int)
        image = app.canvas.grab().toImage()
        return all(image.pixelColor(x + shift, y) == QColor("white") for shift in (-1, 0, 1))

    assert is_blank((5, 2.5))
    app.key("Shift+G")
    assert app.widget("grid").isChecked()
    assert grid_spacing(app.canvas.context.projection, app.canvas.view).tolist() == [1, 1]
    assert not is_blank((5, 2.5))
    assert is_blank((5.5, 2.5))


def test_colours_follow_the_transform_of_their_column(open_app):
    table = Table((Column("x", np.arange(3.0)), Column("pay", np.array([1.0, 100, 10_000]))))
    app = open_app(table, "kmeans", n_clusters=2, transform={"pay": "log"})
    colour_by(app, "pay")
    assert app.canvas.points.colours[1] == ramp(theme().ramp, np.array([0.5]))[0]
    entry = app.canvas.legend_items[0].entry
    assert (entry.scale.low, entry.scale.high) == ("1", "10,000")
    assert "ln(x)" in legend(app.canvas)[0]

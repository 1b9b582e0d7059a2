from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.data.generators import SHAPES, generate
from clustviz.data.samples import sample
from clustviz.scene.box import Angles
from clustviz.scene.storage import read_scene, write_scene
from clustviz.ui.canvas.layers.depth import in_depth

FLAT, SOLID, TSNE = range(3)


def pick(app, box, index):
    box.setCurrentIndex(index)
    box.activated.emit(index)
    app.settle()
    app.canvas.hold_glide(1.0)


def shown(app):
    app.canvas.hold_glide(1.0)
    return app.canvas.context.projection


def test_three_columns_open_in_3d_and_a_drag_turns_them_without_a_rerun(open_app):
    app = open_app(generate("linked-rings"), "dbscan")
    app.key("End")
    run, before = app.state.run, shown(app).positions
    app.drag([0, 0], [2, 1])
    assert app.workspace.angles.around != 30 and app.workspace.angles.above < 20
    assert not np.allclose(shown(app).positions, before)
    assert app.state.run is run and not app.action("undo").isEnabled()
    angles = app.workspace.angles
    app.key("Ctrl+Left")
    assert app.workspace.angles == angles.turned(10, 0)


@pytest.mark.parametrize("angles", [Angles(), Angles(200, -75), Angles(90, 90)])
def test_a_turn_keeps_every_distance(open_app, angles):
    app = open_app(generate("hidden-blobs", count=40))
    app.workspace.turn_to(angles)
    projection, points = shown(app), app.state.run.space.points
    depths = projection.box.offsets @ angles.rotation[:, 2]
    np.testing.assert_allclose(
        pdist(np.column_stack([projection.positions, depths])), pdist(points)
    )
    np.testing.assert_allclose(projection.to_plane(points), projection.positions, atol=1e-12)


def test_near_points_are_drawn_last_larger_and_stronger(open_app):
    app = open_app(generate("hidden-blobs", count=60))
    app.workspace.turn_to(Angles(0, 0))
    far, *_, near = in_depth(app.canvas.points, shown(app))
    z, places = app.table["z"].values, shown(app).positions
    assert places[z.argmin()].tolist() in far.places.tolist()
    assert places[z.argmax()].tolist() in near.places.tolist()
    assert far.size < near.size and far.colours[0] >> 24 < near.colours[0] >> 24


def test_hovering_and_selecting_follow_the_turn(open_app):
    app = open_app(generate("hidden-blobs", count=30))
    app.drag([0, 0], [1.5, 0])
    places = shown(app).positions
    assert app.hover(places[7]).startswith("Row 8")
    low, high = places.min(axis=0) - 0.2, np.array([0, places[:, 1].max() + 0.2])
    app.drag(low, high, keys=Qt.KeyboardModifier.ShiftModifier)
    assert list(app.workspace.selection.rows) == np.flatnonzero(places[:, 0] <= 0).tolist()


def test_any_components_can_be_on_the_axes_and_the_points_glide_there(open_app):
    app = open_app(sample("wine"))
    chooser, start = app.window.canvas_area.axes, shown(app).positions
    pick(app, chooser.boxes[1], chooser.boxes[1].findText("PC5"))
    scores = PCA().fit_transform(app.state.run.space.points)
    np.testing.assert_allclose(abs(shown(app).positions), abs(scores[:, [0, 4]]), atol=1e-9)
    app.canvas.hold_glide(0.5)
    halfway = app.canvas.points.places
    assert not np.allclose(halfway, start) and not np.allclose(halfway, shown(app).positions)
    pick(app, chooser.kind, SOLID)
    assert app.workspace.scene.axes == (1, 5, 2)
    pick(app, chooser.boxes[2], chooser.boxes[2].findText("proline"))
    assert all(isinstance(axis, str) for axis in app.workspace.scene.axes)
    assert shown(app).box.titles[2] == "proline"


def test_a_scene_keeps_its_axes_and_angles(open_app, tmp_path):
    app = open_app(sample("iris"))
    pick(app, app.window.canvas_area.axes.kind, SOLID)
    app.key("Ctrl+Down")
    write_scene(tmp_path / "a.clustviz", app.workspace.snapshot())
    back = read_scene(tmp_path / "a.clustviz")
    assert (back.scene.axes, back.angles) == ((1, 2, 3), Angles(30, 30))


@pytest.mark.parametrize("axes", [None, "tsne"])
def test_every_algorithm_draws_in_3d_and_on_tsne(open_app, axes):
    app = open_app(generate("hidden-blobs", count=40))
    app.workspace.propose(replace(app.workspace.scene, axes=axes))
    for name, algorithm in ALGORITHMS.items():
        app.workspace.change(algorithm=name)
        app.settle()
        for index in np.linspace(0, len(app.state.run.timeline) - 1, 5).astype(int).tolist():
            app.workspace.player.seek(index)
            app.settle()
        assert app.problem is None
        is_tsne = axes == "tsne" and algorithm.finds_clusters
        assert app.state.projection.axes == ("tsne" if is_tsne else ("x", "y", "z"))


def test_tsne_is_only_a_view_and_says_so(open_app):
    app = open_app(sample("iris"))
    app.key("End")
    run = app.state.run
    pick(app, app.window.canvas_area.axes.kind, TSNE)
    assert app.state.run is run
    assert "used the original data" in str(shown(app).caption)
    np.testing.assert_array_equal(
        shown(app).positions, clustviz.run(sample("iris"), "tsne").embedding
    )


def test_pca_drops_the_points_on_the_plane_turns_and_collapses_them(open_app):
    app = open_app(generate("ellipsoid"), "pca")
    points = app.state.run.space.points
    two = PCA(2).fit(points)
    app.key(*["Right"] * 5)
    on_plane = shown(app).to_plane(two.inverse_transform(two.transform(points)))
    np.testing.assert_allclose(app.canvas.points.places, on_plane, atol=1e-9)
    app.key("Right")
    np.testing.assert_allclose(abs(shown(app).positions), abs(two.transform(points)), atol=1e-9)
    app.key("Right")
    assert shown(app).box is None and np.allclose(app.canvas.points.places[:, 1], 0)
    app.press(app.widget("turn"))
    assert shown(app).box is not None


def test_centring_moves_the_points_to_the_origin_and_they_can_still_be_dragged(open_app):
    app = open_app(np.array([[8.0, 6], [10, 7], [12, 11], [14, 12]]), "pca", scale="none")
    app.key("Right")
    assert shown(app).positions.tolist() == [[-3, -3], [-1, -2], [1, 2], [3, 3]]
    app.workspace.document.points_unlocked = True
    app.key("V")
    app.drag([3, 3], [4, 5])
    assert [column.values[3] for column in app.table.features] == pytest.approx([15, 14], abs=0.1)


@pytest.mark.parametrize("name", ["hidden-blobs", "linked-rings"])
def test_the_parts_of_a_3d_shape_touch_only_in_the_flat_view(name):
    table = generate(name)
    assert SHAPES[name].is_3d
    points = np.column_stack([column.values for column in table.features])
    first, second = (points[table.classes.values == part] for part in (0, 1))
    offsets = first[:, None] - second
    assert np.linalg.norm(offsets[..., :2], axis=2).min() < 0.2
    assert np.linalg.norm(offsets, axis=2).min() > 1.5

"""Places and colours change smoothly, and at once when motion is off."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor
from sklearn.datasets import load_iris


def pixels(app, places=None):
    return app.canvas.view.to_pixels(app.canvas.points.places if places is None else places)


def channels(cloud):
    return np.array([QColor.fromRgba(colour).getRgb() for colour in cloud.colours.tolist()])


def to_the_end(app):
    app.key("End")
    app.canvas.hold_glide(1)


def test_colours_fade_from_one_step_to_the_next(app):
    before = channels(app.canvas.points)
    to_the_end(app)
    after = channels(app.canvas.points_as_drawn)
    assert (before != after).any(axis=1).all()
    app.canvas.hold_glide(0.25)
    expected = 0.75 * before + 0.25 * after
    np.testing.assert_allclose(channels(app.canvas.points_as_drawn), expected, atol=1)


def test_points_and_their_centres_glide_to_other_axes(open_app):
    app = open_app(load_iris().data, "kmeans", n_clusters=3)
    to_the_end(app)
    before = pixels(app)
    app.window.canvas_area.axes.boxes[0].activated.emit(2)
    app.settle()
    app.canvas.hold_glide(1)
    after = pixels(app)
    assert np.abs(after - before).max() > 100
    app.canvas.hold_glide(0.5)
    np.testing.assert_allclose(pixels(app), (before + after) / 2, atol=8)
    centres = app.canvas.context.projection.to_plane(app.state.detail.positions)
    means = [pixels(app)[app.state.labels == k].mean(axis=0) for k in range(3)]
    np.testing.assert_allclose(pixels(app, centres), means, atol=1e-6)


def test_a_key_pressed_during_a_glide_acts_at_once(app):
    app.workspace.player.seek(-1)
    assert app.canvas.context.glide < 1
    app.key("Home")
    assert app.state.index == 0


def test_without_motion_nothing_glides_on_screen_or_in_a_film(app, tmp_path):
    def pictures_in_film():
        app.window.exports.export(path := tmp_path / "run.gif", QSize(240, 200), chart=False)
        app.qtbot.waitUntil(path.exists, timeout=60_000)
        with Image.open(path) as film:
            count = film.n_frames
        path.unlink()
        return count

    steps = len(app.workspace.player.step_ends)
    assert pictures_in_film() > 2 * steps
    app.trigger("motion")
    assert pictures_in_film() <= steps
    app.workspace.player.seek(-1)
    assert app.canvas.context.glide == 1
    assert app.canvas.points_as_drawn is app.canvas.points


def test_nothing_glides_on_a_canvas_with_no_room(app):
    app.canvas.set_margins(app.canvas.height())
    app.canvas._fit_legend = lambda: None  # as on a small screen, where the legend takes it all
    app.workspace.change(scale="minmax")
    app.settle()
    assert not app.canvas.view.has_room and app.canvas.glide_ms == 0

"""The canvas draws the points where a frame puts them."""

from dataclasses import replace

import numpy as np
import pytest

from clustviz.algorithms.contract import Outcome
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.core.messages import Message
from clustviz.core.timeline import READY, Chapter, Frame, Phase, Plane

POINTS = np.random.default_rng(0).normal(size=(20, 2))
EMBEDDED = np.column_stack([np.arange(20.0), np.arange(20.0) % 3]) + 1000
PLANE = Plane(("first", "second"), Message("An embedding"))


def moving(space, seed, **parameters):
    labels, move = np.zeros(len(space), int), Phase("move", Message("move"), 0, "x")
    words = Message("Moved.")
    yield Chapter.of(READY, lambda: Frame(labels, words, None))
    yield Chapter.of(move, lambda: Frame(labels, words, None, space.prepared.points / 2))
    yield Chapter.of(move, lambda: Frame(labels, words, None, EMBEDDED, PLANE))
    return Outcome(labels, {})


@pytest.fixture
def app(open_app, monkeypatch):
    monkeypatch.setitem(ALGORITHMS, "kmedoids", replace(ALGORITHMS["kmedoids"], run=moving))
    return open_app(POINTS, "kmedoids")


def step(app, key="Right"):
    app.key(key)
    app.canvas.hold_glide(1)


def pixels(app):
    return app.canvas.view.to_pixels(app.canvas.points.places)


def test_points_glide_within_the_view_of_the_data(app):
    corner = app.canvas.view.low
    step(app)
    np.testing.assert_allclose(app.canvas.points.places, POINTS / 2)
    np.testing.assert_allclose(app.canvas.view.low, corner)
    app.canvas.hold_glide(0.5)
    np.testing.assert_allclose(app.canvas.points.places, POINTS * 0.75)


def test_a_plane_of_its_own_has_its_own_axes_and_the_points_set_out_from_their_pixels(app):
    step(app)
    before = pixels(app)
    step(app)
    view = app.canvas.view
    assert ((view.low < EMBEDDED) & (view.high > EMBEDDED)).all()
    assert "first" in app.canvas.x_axis.labelText
    assert app.canvas.context.projection.caption == PLANE.caption
    assert "Row 8" in app.hover(EMBEDDED[7])
    app.canvas.hold_glide(0)
    np.testing.assert_allclose(pixels(app), before, atol=1e-6)


@pytest.mark.parametrize("steps", [1, 2])
def test_moved_points_can_be_selected_but_not_edited(app, steps):
    table = app.table
    for _ in range(steps):
        step(app)
    for tool in ("place", "spray", "erase"):
        assert not app.action(tool).isEnabled()
        assert "first step" in app.action(tool).toolTip()
    place = app.canvas.points.places[3]
    app.click(place)
    assert app.workspace.selection.rows.tolist() == [3]
    app.drag(place, place + 0.5)
    assert app.table is table
    step(app, "Home")
    assert app.action("place").isEnabled()


def test_zooming_in_an_embedding_leaves_the_view_of_the_data_alone(app):
    before = pixels(app)
    step(app, "End")
    fitted = pixels(app)
    app.canvas.zoom(2)
    app.trigger("fit")
    np.testing.assert_allclose(pixels(app), fitted)
    app.canvas.zoom(2)
    step(app, "Home")
    np.testing.assert_allclose(pixels(app), before)

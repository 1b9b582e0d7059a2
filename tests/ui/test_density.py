"""DBSCAN and HDBSCAN in the window."""

import re

import numpy as np
import pytest

from clustviz.data.generators import generate
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Sketch

# With ε = 1 and minPts = 3: a border point, two core points, a border point, and noise.
ROW = np.array([[0.0, 0], [1, 0], [2, 0], [3, 0], [6, 3]])


@pytest.fixture
def drawn(monkeypatch):
    """Paints a plot, and gives the texts and curves that were on it."""
    texts, curves = [], []
    for name, seen, index in (("text", texts, 1), ("curve", curves, 0)):
        original = getattr(Sketch, name)

        def spy(sketch, *arguments, seen=seen, index=index, original=original, **options):
            seen.append(arguments[index])
            return original(sketch, *arguments, **options)

        monkeypatch.setattr(Sketch, name, spy)

    def drawn(plot):
        texts.clear()
        curves.clear()
        plot.viewport().repaint()
        return " | ".join(map(str, texts)), [np.asarray(curve) for curve in curves]

    return drawn


def counted(app):
    return {str(entry.name): entry.count for entry in app.canvas.overlay.legend(app.canvas.context)}


def test_steps_count_spread_and_end_with_noise(open_app, drawn):
    app = open_app(ROW, "dbscan", eps=1, min_samples=3)
    app.trigger("step")
    assert "2 < 3: not core" in drawn(app.canvas)[0]
    app.trigger("step")
    assert "3 ≥ 3: core" in drawn(app.canvas)[0]
    assert counted(app)["Waiting to be visited"] == 2
    app.trigger("finish")
    assert counted(app) == {"Core": 2, "Border": 2, "Noise": 1, "Cluster 0": 4}
    solid, hollow = shapes.CIRCLE, shapes.HOLLOW
    assert app.canvas.points.shapes.tolist() == [hollow, solid, solid, hollow, shapes.CROSS]


@pytest.mark.parametrize(("metric", "order", "count"), [("manhattan", 1, 0), ("euclidean", 2, 2)])
def test_the_ball_follows_the_pointer_in_the_metrics_shape(open_app, drawn, metric, order, count):
    app = open_app(ROW, "dbscan", eps=1, metric=metric)
    app.hover([1.5, 0.7])
    texts, (ball,) = drawn(app.canvas)
    assert f"{count} within ε" in texts
    np.testing.assert_allclose(np.linalg.norm(ball - [1.5, 0.7], order, axis=1), 1)


def test_no_ball_is_drawn_where_the_plane_is_not_the_space(open_app, drawn):
    app = open_app(np.random.default_rng(0).normal(size=(40, 5)), "dbscan")
    app.trigger("step")
    app.hover([0, 0])
    assert drawn(app.canvas)[1] == []


def test_a_click_explains_a_point_and_draws_its_chain(open_app, drawn):
    app = open_app(ROW, "dbscan", eps=1, min_samples=3)
    app.trigger("finish")
    app.trigger("select")
    app.click(ROW[3])
    texts, curves = drawn(app.canvas)
    assert "Point 4 has 2 points" in texts and "It is a border point" in texts
    assert any(np.array_equal(curve, ROW[1:4]) for curve in curves)
    app.click(ROW[4])
    assert re.search("Point 5 has only itself.* It is noise", drawn(app.canvas)[0])


def test_dragging_the_line_recolours_and_undoes_as_one(open_app, drawn):
    app = open_app(generate("moons"), "dbscan")
    page = app.page("k-distance")
    app.drag([100, 0.4], [100, 0.2], page.chart)
    assert app.values["eps"] == 0.2
    assert app.state.is_last
    under = page.chart.curve.by_point <= 0.2
    np.testing.assert_array_equal(app.state.detail.core, under)
    assert f"{under.sum()} of 300 points are core" in drawn(page.chart)[0]
    app.key("Ctrl+Z")
    assert app.values["eps"] is None


def test_the_slider_sets_min_pts_and_the_suggestion_comes_back(open_app):
    app = open_app(generate("moons"), "dbscan", eps=0.001)
    page = app.page("k-distance")
    app.press(page.slider)
    assert app.values["min_samples"] == 1
    assert app.state.detail.replay.clusters == 300
    app.type("min_samples", 4)
    app.press(page.rules["stable"])
    assert app.state.detail.replay.clusters == 2


def test_each_rule_is_one_click_away_and_the_charts_share_a_scale(open_app, drawn):
    app = open_app(generate("blobs"), "dbscan")
    page, stable = app.page("k-distance"), app.state.detail.replay.eps
    assert not page.counts.isVisible()  # it would tell how many clusters the run finds
    app.key("End")
    assert page.counts.stability.best == stable
    assert "most stable" in drawn(page.counts)[0] and "3 clusters" in drawn(page.counts)[0]
    assert page.counts.view.high[1] == pytest.approx(page.chart.view.high[1])
    app.press(page.rules["knee"])
    knee = page.chart.curve.distances[page.chart.curve.knee]
    assert app.state.detail.replay.eps == pytest.approx(knee * 3**0.5, rel=0.005)
    assert not page.rules["knee"].isEnabled()
    app.drag([2, 0.4], [2, 0.2], page.counts)
    assert app.values["eps"] == pytest.approx(0.2, abs=0.01)
    app.press(page.rules["stable"])
    assert app.state.detail.replay.eps == stable


def test_dragging_eps_keeps_a_lowered_min_pts(open_app):
    points = np.random.default_rng(0).normal(size=(16, 10)) + np.repeat([[0], [9]], 8, axis=0)
    app = open_app(points, "dbscan")
    app.drag([4, 4], [4, 6], app.page("k-distance").chart)
    assert app.values["eps"] is not None and app.state.detail.replay.min_samples == 8


def test_the_curve_points_at_the_canvas(open_app):
    app = open_app(ROW, "dbscan", eps=1, min_samples=3)
    hint = app.hover([5, 5], app.page("k-distance").chart)
    assert hint == "Point 5 is a core point if ε ≥ 5"
    assert app.workspace.highlight.rows.tolist() == [4]


def test_the_condensed_tree_seeks_and_highlights(open_app):
    app = open_app(np.array([0.0, 1, 3, 7, 8, 9]), "hdbscan", min_cluster_size=2, min_samples=1)
    chart = app.page("condensed")
    assert app.hover([4.5, -0.4], chart) is None
    app.key("End")
    assert "Stability 1.75" in app.hover([4.5, -0.4], chart)
    assert app.workspace.highlight.rows.tolist() == [0, 1, 2]
    app.click([3, -0.7], chart)
    assert app.state.labels.tolist() == [1, 1, -1, 0, 0, 0]


@pytest.mark.parametrize("algorithm", ["dbscan", "hdbscan"])
@pytest.mark.parametrize(
    "points", [[0, 0, 0, 0, 1, 10, 10, 10, 10, 11], [[1, 1]] * 6, [[0, 0], [1, 1]]], ids=str
)
def test_every_frame_of_awkward_data_is_drawn_finite(open_app, drawn, algorithm, points):
    app = open_app(np.array(points, float), algorithm, min_samples=2)
    chart = app.window.chart_tabs.current
    chart = getattr(chart, "chart", chart)
    app.workspace.selection.set_rows([0])
    for index in range(len(app.state.run.timeline)):
        app.workspace.player.seek(index)
        texts, curves = drawn(chart)
        assert curves
        assert all(np.isfinite(curve).all() for curve in curves + drawn(app.canvas)[1])
        assert "nan" not in texts

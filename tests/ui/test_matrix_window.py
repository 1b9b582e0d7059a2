"""A matrix in the window."""

from pathlib import Path

import numpy as np
import pytest

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.data.samples import sample
from clustviz.ui.kit.preferences import preferences
from clustviz.ui.panels.chart_tabs import all_pages
from tests.ui.test_distances import words

SMALL = Path(__file__).parents[1] / "data" / "small"
LOWER = SMALL / "matrix_lower.csv"


def open_table(app, table):
    app.workspace.open_table(table)
    app.settle()


@pytest.mark.parametrize(
    ("name", "algorithm"),
    [("lower", "agglomerative"), ("correlation", "agglomerative"), ("covariance", "pca")],
)
def test_an_opened_matrix_runs_at_once_and_other_data_is_points_again(app, name, algorithm):
    open_table(app, clustviz.load(SMALL / f"matrix_{name}.csv"))
    assert app.problem is None
    assert app.state.run.outcome
    assert app.state.run.setup.algorithm_name == algorithm
    assert app.widget("metric").editor.currentText() == "Given matrix"
    open_table(app, sample("iris"))
    assert app.problem is None
    assert app.state.run.setup.metric == "euclidean"


def test_the_metric_list_switches_between_a_matrix_and_points(open_app):
    app = open_app(SMALL / "matrix_correlation.csv", "pca")
    app.choose("metric", "euclidean")
    assert "scores" in app.state.run.outcome.fields
    app.choose("metric", "precomputed")
    assert app.state.run.outcome.fields["explained_variance"].sum() == pytest.approx(4)


def test_k_means_offers_k_medoids(open_app):
    app = open_app(LOWER, "kmeans")
    assert "needs coordinates" in app.problem
    app.press(app.window.canvas_area.banner.remedy)
    assert app.problem is None
    assert app.state.run.setup.algorithm_name == "kmedoids"


def test_what_needs_coordinates_is_disabled_with_the_reason(open_app):
    app = open_app(LOWER)
    for control in (
        *map(app.action, ("place", "spray", "predict")),
        app.widget("scale"),
    ):
        assert not control.isEnabled()
        assert "needs coordinates" in control.toolTip()
    assert not app.action("centres").isEnabled() and "K-medoids" in app.action("centres").toolTip()
    assert "need coordinates" in app.page("measures").text.toPlainText()


def test_erasing_a_point_drops_its_row_and_its_column(open_app):
    app = open_app(LOWER, "agglomerative", linkage="single")
    app.trigger("erase")
    app.click(app.canvas.points.places[2])
    np.testing.assert_array_equal(app.state.run.outcome.tree[:, 2], [2, 3, 8])


def test_the_worked_pair_turns_covariances_into_a_distance(open_app):
    preferences().setValue("working/decimals", 4)
    app = open_app(SMALL / "matrix_covariance.csv")
    assert r"\frac{2}{\sqrt{5 \times 2}} \approx 0.3675" in words(app.page("pair"))


def test_compare_shows_the_matrix_beside_the_same_table_as_points(open_app):
    app = open_app(SMALL / "matrix_full.csv")
    app.workspace.toggle_comparison()
    app.settle()
    app.choose("metric", "euclidean")
    first, second = (player.state.run for player in app.workspace.players)
    assert first.space.given and not second.space.given
    assert first.outcome and second.outcome


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_algorithm_draws_a_matrix_on_every_page_or_offers_another(open_app, name):
    points = np.random.default_rng(0).normal(size=(14, 6)) + np.repeat(np.eye(2, 6) * 9, 7, axis=0)
    app = open_app(np.corrcoef(points), name, metric="precomputed")
    if app.problem:
        assert "needs coordinates" in app.problem
        assert app.state.error.remedy
        return
    app.trigger("measure")
    for point in (0, 9):
        app.click(app.canvas.points.places[point])
    for index in (1, 2, len(app.state.run.timeline) // 2, -1):
        app.workspace.player.seek(index)
        app.settle()
        assert app.hover(app.canvas.points.places[0]).startswith("Row")
    for page in all_pages():
        if page.applies(app.state):
            app.page(page.name)
            assert app.problem is None

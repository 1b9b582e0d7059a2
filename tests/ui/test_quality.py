import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clustviz
from clustviz.core.messages import RESOURCES
from clustviz.data.generators import generate
from clustviz.playback.worker import Worker
from clustviz.quality.choose_k import BIC, SILHOUETTE
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.quality import silhouette

IRIS = RESOURCES / "samples" / "iris.csv"
LINE = [0, 1, 10, 11, -50, 60]


def cell(chart, row, column):
    return chart.view.to_places(chart.grid.cell(row, column).center().toTuple())


def test_the_sweep_suggests_a_k_and_a_click_applies_one(app):
    page = app.page("sweep")
    assert page.verdict.text() == "Suggested: K = 3 (highest silhouette)"
    assert page.curves.scores[SILHOUETTE][1:] == tuple(clustviz.sweep(app.table).silhouette[1:])
    curves, chart = page.curves, page.charts[1]
    middle = chart.view.low[1] / 2 + chart.view.high[1] / 2
    assert app.hover([5, middle], chart).startswith("K = 5: 0.")
    app.click([5, middle], chart)
    assert app.values["n_clusters"] == 5
    assert page.curves is curves
    app.press(page.more)
    assert page.curves.counts == tuple(range(1, 21))


def test_the_sweep_leaves_step_free_and_rests_while_hidden(app):
    app.workspace.show_page("sweep")
    page = app.window.chart_tabs.current
    app.workspace.show_page("cost")
    app.settle()
    assert page.curves.counts == ()

    app.workspace.show_page("sweep")
    app.action("step").trigger()
    assert app.state.index == 1
    assert page.findChild(Worker, options=Qt.FindChildOption.FindDirectChildrenOnly).busy
    app.settle()
    assert page.curves.counts == tuple(range(1, 11))


def test_the_sweep_follows_the_algorithm_and_the_data(app):
    page = app.page("sweep")
    app.workspace.change(algorithm="gmm")
    app.settle()
    assert [chart.criterion for chart in page.charts if chart.isVisible()][1:] == [SILHOUETTE, BIC]
    assert page.verdict.text() == "Suggested: K = 3 (lowest BIC)"
    before = page.curves.scores[BIC]
    app.click(app.canvas.view.low + 1)
    assert page.curves.scores[BIC][0] > before[0]


def test_the_sweep_offers_a_way_out_of_too_large_a_k(open_app):
    app = open_app([1, 1, 1, 5, 5], n_clusters=3)
    page = app.page("sweep")
    assert "only 2 distinct points" in page.notes.text()
    app.click([2, 1], page.charts[1])
    assert (app.values["n_clusters"], app.problem) == (2, None)


@pytest.mark.parametrize("name", ["silhouette", "profiles", "classes"])
def test_there_is_nothing_to_judge_before_the_first_assignment(app, name):
    page = app.page(name)
    assert "no clusters to judge yet" in page.excuse.text()
    app.trigger("finish")
    assert page.content.isVisible()
    app.trigger("reset")
    assert not page.content.isVisible()


def test_thinned_silhouette_bars_leave_the_gaps_between_clusters_empty(open_app):
    app = open_app(generate("blobs", count=3000, noise=0.3))
    app.trigger("finish")
    chart = app.page("silhouette").chart
    picture, bars = chart.viewport().grab().toImage(), chart.bars
    for last in np.flatnonzero(np.diff(bars.labels)):
        gap = [bars.values[last] / 2, -bars.tops[last : last + 2].mean()]
        assert picture.pixelColor(*chart.view.to_pixels(gap).astype(int).tolist()) == QColor(
            theme().surface
        )


def test_the_silhouette_is_that_of_the_frame_on_show(open_app):
    app = open_app(IRIS, init="random", n_init=1)
    chart = app.page("silhouette").chart
    for action in ("step", "step", "finish"):
        app.trigger(action)
        if app.state.labels.min() >= 0:
            expected = silhouette_score(app.state.run.space.points, app.state.labels)
            assert chart.bars.mean == pytest.approx(expected)


def test_a_point_is_worked_out_from_either_view(open_app):
    app = open_app(LINE, "dbscan", eps=2, min_samples=2)
    app.trigger("finish")
    page = app.page("silhouette")
    assert "noise: 33.3% of the points" in page.notes.text()
    app.click([0.5, -0.5], page.chart)
    assert app.workspace.selection.rows.tolist() == [0]
    assert page.working.text().splitlines() == [
        "a = 1: mean distance in cluster 0",
        "b = 10.5: mean distance to cluster 1",
        "s = (b − a) / max(a, b) = 0.905 for point 1",
    ]
    app.workspace.set_tool("select")
    app.hover(app.state.projection.positions[5])
    assert page.working.text() == "Point 6 is in no cluster, so it has no silhouette."
    app.drag([0.5, -0.5], [0.5, -3], page.chart)
    assert sorted(app.workspace.selection.rows) == [0, 1, 3]


def test_a_sampled_silhouette_says_so(app, monkeypatch):
    monkeypatch.setattr(silhouette, "SAMPLE_SIZE", 100)
    app.trigger("finish")
    assert "a sample of 100 of 300 points" in app.page("silhouette").notes.text()


def test_profiles_are_in_original_units_and_names_stay_text(open_app):
    frame = pd.DataFrame({"age<b>30": [10.5, 11.5, 50.5, 52.5], "R&D": [1.5, 2.5, 2.5, 1.5]})
    app = open_app(frame, init=[[11, 2], [51, 2]])
    app.trigger("finish")
    page = app.page("profiles")
    assert page.chart.sheet.texts == [["2", "2", "4"], ["11", "51.5", "31.25"], ["2", "2", "2"]]
    assert "high age&lt;b&gt;30" in page.summaries.text()
    assert app.hover(cell(page.chart, 1, 1), page.chart).startswith("age<b>30: 51.5 against 31.25")
    assert app.workspace.highlight.rows.tolist() == [2, 3]


def test_a_cell_of_the_contingency_table_selects_its_points(open_app):
    app = open_app(IRIS)
    app.trigger("finish")
    page, labels, species = app.page("classes"), app.state.labels, app.table.classes.values
    assert page.index.text().endswith(f"{adjusted_rand_score(species, labels):.4g}")
    cluster = labels[60]
    app.click(cell(page.chart, 1, cluster), page.chart)
    expected = np.flatnonzero((labels == cluster) & (species == 1))
    assert np.array_equal(app.workspace.selection.rows, expected)
    assert page.chart.sheet.texts[1][cluster] == str(len(expected))


def test_without_classes_it_says_how_to_get_them(open_app):
    app = open_app(LINE)
    app.trigger("finish")
    assert "known label" in app.page("classes").excuse.text()


@pytest.mark.parametrize(
    ("data", "algorithm", "settings"),
    [
        ([3], "kmeans", {"n_clusters": 1}),
        (LINE, "dbscan", {"eps": 0.1, "min_samples": 2}),
        (
            IRIS,
            "agglomerative",
            {"cluster": "columns", "metric": "correlation", "linkage": "average"},
        ),
        (IRIS, "agglomerative", {"distance_threshold": 0.2}),
        (IRIS, "kmeans", {"n_clusters": 60, "n_init": 1}),
    ],
)
def test_every_page_survives_awkward_results(open_app, data, algorithm, settings):
    app = open_app(data, algorithm, **settings)
    app.trigger("finish")
    for name in ("sweep", "silhouette", "profiles"):
        page = app.page(name)
    assert page.chart.sheet.texts[0][-1] == str(len(app.state.frame.labels))

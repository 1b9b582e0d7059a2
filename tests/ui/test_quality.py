from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clustviz
from clustviz.core.messages import RESOURCES
from clustviz.data.generators import generate
from clustviz.playback.worker import Worker
from clustviz.quality.criteria import BIC, GAP, SILHOUETTE
from clustviz.scene.storage import write_scene
from clustviz.ui.app.gallery import Gallery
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


def copied(app, widget):
    widget.setFocus()
    app.key("Ctrl+C")
    return [line.split("\t") for line in QApplication.clipboard().text().splitlines()]


def test_more_criteria_adds_the_gap_and_is_undone(app):
    page = app.page("sweep")
    assert page.agreement.text() == "The criteria agree on K = 3 (elbow, silhouette)."
    app.press(page.extended)
    assert page.curves.scores[GAP] == tuple(clustviz.sweep(app.table, gap=True).gap)
    assert page.agreement.text().startswith("4 of the 5 criteria agree on K = 3.")
    chart = page.charts[4]
    assert "±" in app.hover([3, chart.view.high[1] / 2], chart)
    assert copied(app, chart)[0][-2:] == ["Gap statistic", "Standard error"]
    app.trigger("undo")
    assert [chart.isVisible() for chart in page.charts] == [True] * 2 + [False] * 4


def test_the_gap_stays_cancelled_until_it_is_asked_for(app):
    page = app.page("sweep")
    QTest.mouseClick(
        page.extended, Qt.MouseButton.LeftButton, pos=page.extended.rect().center() / 2
    )
    assert page.gap.bar.isVisible()
    app.press(page.gap.cancel)
    app.trigger("finish")
    assert (page.curves.gap, page.gap.status.text()) == (None, "The gap statistic was cancelled.")
    app.press(page.gap.start)
    assert np.argmax(page.curves.scores[GAP]) == 2
    assert not page.gap.isVisible()


def test_no_k_stands_out_on_evenly_spread_points(open_app):
    app = open_app(generate("uniform"))
    page = app.page("sweep")
    assert page.verdict.text().startswith("No K stands out")
    assert page.charts[1].view.low[1] < 0 < 0.5 < page.charts[1].view.high[1]
    app.press(page.extended)
    assert page.verdict.text().startswith("The data shows no clusters")
    app.workspace.change(algorithm="kmedoids", metric="canberra")
    app.settle()
    assert not page.extended.isEnabled()
    assert "do not suit this metric" in page.extended.toolTip()


def test_stability_is_that_of_the_result_and_a_slow_method_waits_to_be_started(open_app):
    app = open_app(IRIS)
    page = app.page("stability")
    expected = clustviz.stability(IRIS).jaccard
    assert [line[2] for line in copied(app, page.chart)[1:]] == [f"{x:.2f}" for x in expected]
    app.click([0.5, -1.7], page.chart)
    assert np.array_equal(
        app.workspace.selection.rows, np.flatnonzero(app.state.run.outcome.labels == 1)
    )
    app.workspace.change(algorithm="agglomerative", n_clusters=6)
    app.settle()
    assert not page.chart.isVisible()
    app.press(page.work.start)
    assert page.verdict.text().startswith("No cluster is stable")


def test_box_plots_are_in_original_units_under_a_transform(open_app):
    frame = pd.DataFrame({"spend": [1.5, 2, 3, 4, 9, 1000, 2000, 4000]})
    app = open_app(frame, n_clusters=2, transform="log")
    app.trigger("finish")
    boxes, low = app.page("profiles").boxes, int(app.state.labels[0])
    assert copied(app, boxes)[1 + low][2:] == ["1.5", "2", "3", "4", "9"]
    assert "Median: 2,000" in app.hover([0.5, -2.9 + low], boxes)
    assert app.workspace.highlight.rows.tolist() == [5, 6, 7]


def test_the_gallery_is_sorted_by_its_scores(open_app):
    app = open_app(generate("moons", count=120), n_clusters=2)
    app.workspace.propose(replace(app.workspace.scene, colour_by="x"))
    app.trigger("gallery")
    gallery = app.window.findChild(Gallery)
    kmeans, labels = gallery.thumbnails[0], clustviz.run(app.table, "kmeans", n_clusters=2).labels
    assert len(set(kmeans.points.colours)) == 2  # its clusters, whatever colours the canvas
    assert list(kmeans.scores.values()) == pytest.approx(
        [
            silhouette_score(app.state.run.space.points, labels),
            adjusted_rand_score(app.table.classes.values, labels),
        ]
    )
    for index in range(2):
        QTest.keyClick(gallery.order, Qt.Key.Key_Down)
        app.settle()
        placed = sorted(gallery.thumbnails, key=lambda each: (each.y(), each.x()))
        scores = [list(each.scores.values())[index] for each in placed if each.scores]
        assert scores == sorted(scores, reverse=True)
        assert str(placed[-1].caption) == "Gives new coordinates, not clusters"
    gallery.reject()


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
    assert "no clusters to evaluate yet" in page.notice.text()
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
    assert "known label" in app.page("classes").notice.text()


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
    for name in ("sweep", "silhouette", "stability", "profiles"):
        page = app.page(name)
    assert page.chart.sheet.texts[0][-1] == str(len(app.state.frame.labels))


def test_the_script_is_the_same_whichever_pages_were_opened(open_app, tmp_path):
    def script(app):
        app.key("Ctrl+Shift+C")
        return QApplication.clipboard().text()

    app = open_app(generate("blobs", count=40))
    first = script(app)
    assert all(call in first for call in ("outlier_scores", "gap=False", "clustviz.stability"))
    app.page("stability")
    app.page("outliers")
    assert script(app) == first
    app.press(app.page("sweep").extended)
    write_scene(path := tmp_path / "a.clustviz", app.workspace.snapshot())
    reopened = open_app()
    reopened.window.files.open(path)
    reopened.settle()
    assert script(reopened) == first.replace("gap=False", "gap=True")


def test_box_plots_stand_side_by_side_in_a_filled_window_and_keep_their_line_height(open_app):
    app = open_app(IRIS)
    app.key("End")
    boxes = app.page("profiles").boxes
    line = boxes.view.scale[1]
    app.key("Z")
    assert boxes.view.scale[1] == pytest.approx(line, rel=0.02)
    second = app.hover([1.8, -1.9], boxes)
    assert f"Median: {boxes.spreads[1].summaries[0, 2]:g}\n" in second


def test_the_stability_of_a_few_points_needs_no_click(open_app):
    app = open_app(generate("blobs", count=30), "agglomerative")
    assert app.page("stability").chart.isVisible()

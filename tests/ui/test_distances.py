import csv

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

import clustviz
from clustviz.data.samples import sample
from clustviz.data.table import Column, Table
from clustviz.distance.measures import MEASURES, Domain
from clustviz.documents.spans import contents, spans
from clustviz.ui.kit.preferences import preferences
from clustviz.ui.tools import measuring

POINTS = np.array([[1, 2], [4, 6], [9, 1], [2, 1], [8, 2.5]])


def words(page):
    """What a page says, with its mathematics as LaTeX."""
    if hasattr(page, "text"):
        return " ".join(page.text.toPlainText().split())
    cells = (content for block in page.view.sheet.blocks for content in contents(block))
    parts = (span.content for cell in cells for span in spans(cell))
    return " ".join(" ".join(getattr(part, "latex", part) for part in parts).split())


def click_cell(app, heat_map, row, column):
    middle = heat_map.grid.cell(row, column).center().toTuple()
    app.click(heat_map.view.to_places(middle), heat_map)


@pytest.fixture
def lab(open_app):
    app = open_app(POINTS, "kmedoids", n_clusters=2)
    app.key("M")
    return app


def test_two_clicks_work_out_the_pair(lab):
    preferences().setValue("working/decimals", 3)
    lab.click(POINTS[0])
    lab.hover(POINTS[2])
    assert r"\sqrt{65} \approx 8.062" in words(lab.window.chart_tabs.current)
    lab.click(POINTS[1])
    assert r"\sqrt{25} = 5 P Q P - Q (P - Q)^{2} x 1 4 -3 9 y 2 6 -4 16 Σ 25" in words(
        lab.window.chart_tabs.current
    )
    preferences().setValue("working/decimals", 4)
    lab.choose("metric", "czekanowski")
    text = words(lab.window.chart_tabs.current)
    assert r"s = \frac{2 \times 3}{13} \approx 0.4615 d = 1 - s \approx 0.5385" in text
    assert "The similarity s is between 0 and 1" in text


def test_the_contours_follow_the_ring_and_pass_through_the_second_point(lab, monkeypatch):
    drawn = []
    monkeypatch.setattr(measuring, "contour", lambda _, *where: drawn.append(where) or [])
    lab.drag(POINTS.mean(axis=0), [6, 4])
    assert drawn[-1][0] == pytest.approx([6, 4])
    lab.click(POINTS[0])
    lab.click(POINTS[1])
    assert (drawn[-1][0].tolist(), drawn[-1][1]) == ([1, 2], 5)


def test_every_measure_is_worked_out_on_the_page(open_app):
    baskets = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [0, 1, 1, 1], [0, 0, 0, 1], [1, 1, 1, 0]])
    preferences().setValue("working/decimals", 4)
    app = open_app(baskets, "kmedoids")
    app.key("M", "End")
    app.workspace.selection.set_rows([2, 0])
    for metric in MEASURES:
        app.workspace.change(metric=metric)
        app.settle()
        text = words(app.page("pair")).replace(r"\approx", "=")
        distance = clustviz.distances(baskets, metric)[2, 0]
        assert f"= {distance:.4f} " in text or f"= {round(distance, 12):.12g} " in text


def test_contours_are_drawn_for_every_measure_on_numbers(lab):
    lab.click([6, 5])
    pictures = set()
    metrics = [m.name for m in MEASURES.values() if m.domain is Domain.NUMBERS]
    for metric in metrics:
        lab.workspace.change(metric=metric, **({"p": 4} if metric == "minkowski" else {}))
        lab.settle()
        pictures.add(bytes(lab.canvas.grab().toImage().constBits()))
    assert len(pictures) == len(metrics)


def test_baskets_show_what_counting_absences_changes(open_app):
    app = open_app(sample("shopping"), "kmedoids", metric="matching")
    assert "classical MDS" in str(app.state.projection.caption)
    app.workspace.selection.set_rows([4, 9])
    text = words(app.page("pair"))
    assert "a = 0 b = 1 cola P = 0 c = 1 kimchi d = 12" in text
    assert "s = 0.8571 (simple matching); leaving them out gives s = 0 (Jaccard)" in text


def test_the_pair_is_read_under_every_measure_and_a_click_chooses_one(lab):
    page = lab.page("measures")
    assert "Euclidean 5 0–∞ None Manhattan 7 0–∞" in words(page)
    assert "Jaccard" not in words(page)
    link = page.text.document().find("Cheb")
    QTest.mouseClick(
        page.text.viewport(), Qt.MouseButton.LeftButton, pos=page.text.cursorRect(link).center()
    )
    lab.settle()
    assert lab.workspace.scene.setup.metric == "chebyshev"


def test_the_heat_map_is_ordered_linked_and_exported(lab, monkeypatch, tmp_path):
    lab.key("End")
    page = lab.page("distance-matrix")
    assert page.map.points_in_order.tolist() == [0, 1, 3, 2, 4]
    click_cell(lab, page.map, 0, 3)
    assert lab.workspace.selection.rows.tolist() == [0, 2]
    lab.press(page.by_cluster)
    click_cell(lab, page.map, 0, 3)
    assert lab.workspace.selection.rows.tolist() == [0, 3]

    target = tmp_path / "matrix.csv"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(target), ""))
    lab.press(page.export)
    _, *rows = csv.reader(target.read_text("utf-8-sig").splitlines())
    np.testing.assert_allclose(np.array(rows, float)[:, 1:], clustviz.distances(POINTS))


def test_a_large_matrix_says_that_it_is_a_sample(open_app):
    app = open_app(np.random.default_rng(0).random((900, 2)), "kmedoids", n_clusters=1)
    assert "sample of 500 of 900 points" in app.page("distance-matrix").note.text()


def test_gowers_weights_are_set_column_by_column(open_app):
    table = Table((Column("<b>a,b", [0, 4, 8, 1]), Column("rash", [0, 0, 1, 1])))
    preferences().setValue("working/decimals", 3)
    app = open_app(table, "kmedoids", metric="gower")
    page = app.page("gower-weights")
    line = page.fields["<b>a,b"].line
    line.selectAll()
    QTest.keyClicks(line, "3")
    QTest.keyClick(line, Qt.Key.Key_Return)
    app.settle()
    assert r"s = \frac{2.5}{4} = 0.625" in words(app.page("pair"))
    assert "<b>a,b 0 4 8 0.5 3 1.5" in words(app.page("pair"))
    assert app.widget("weights").editor.text() == '"<b>a,b:3"'
    app.press(app.page("gower-weights").ticks["rash"])
    assert r"s = \frac{1.5}{3} = 0.5" in words(app.page("pair"))


def test_a_bad_weight_is_refused_by_the_name_of_its_column(open_app):
    app = open_app(Table((Column("age", [0, 4, 8, 1]),)), "kmedoids", metric="gower")
    app.page("gower-weights")
    app.press(app.widget("Weight of age").editor)  # or the minus key would zoom out
    app.type("Weight of age", -1)
    assert app.problem.startswith("Weight of age must be a number from 0")
    assert app.values["weights"] is None


def test_k_medoids_explains_its_points_and_its_chart_seeks(open_app):
    app = open_app([0, 1, 2, 10, 11, 12], "kmedoids", n_clusters=2)
    app.key("End")
    chart = app.page("medoid-cost")
    app.click([3, 4], chart)
    assert app.state.detail.swap == (2, 1)
    assert app.hover([1, 0]).endswith("The medoid of cluster 0")
    assert app.hover([12, 0]).endswith("Cluster 1: 1 from its medoid, point 5")


def test_the_lab_survives_an_empty_drawing(open_app):
    app = open_app(POINTS, "kmedoids", metric="gower")
    app.key("M")
    app.page("gower-weights")
    app.workspace.open_table(app.table.without_rows(np.arange(5)))
    app.settle()
    assert not len(app.state.projection.positions)


def test_undoing_back_to_two_panes_with_a_point_singled_out(app):
    app.workspace.show_page("pair")
    for _ in range(2):
        app.workspace.toggle_comparison()
        app.settle()
    app.workspace.highlight.set_points(app.state, [3])
    app.action("undo").trigger()
    app.settle()
    assert len(app.window.canvas_area.canvases) == 2
    assert app.state.frame


def test_a_calculation_says_when_its_values_are_scaled(lab):
    assert "scaled values" not in words(lab.page("pair"))
    for scale, name in (("robust", "Robust"), ("zscore-sample", "Z-score (n − 1)")):
        lab.choose("scale", scale)
        assert f"P and Q are scaled values: {name}" in words(lab.page("pair"))

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog

from clustviz.algorithms.agglomerative.linkages import LINKAGES
from clustviz.ui.export.pictures import render
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.grid import brief
from tests.benchmarks.harness import blobs

# Under single linkage: heights 1, 2, 4 and 23, and the leaves e a b c d.
FIVE = pd.DataFrame({"name": list("abcde"), "x": [0.5, 1.5, 5.5, 7.5, 30.5]})


@pytest.fixture
def app(open_app):
    return open_app(FIVE, "agglomerative", linkage="single", scale="none")


@pytest.fixture
def chart(app):
    return app.page("dendrogram").chart


def is_drawn(chart, place, colour):
    """Whether that colour is within two pixels of the place."""
    image, (x, y) = chart.viewport().grab().toImage(), chart.view.to_pixels(place).astype(int)
    near = [image.pixelColor(x + i, y + j).getRgb() for i in range(-2, 3) for j in range(-2, 3)]
    return np.abs(np.subtract(near, QColor(colour).getRgb())).max(axis=1).min() < 12


def scroll(app, chart, place, notches):
    spot, turn = QPointF(*chart.view.to_pixels(place)), QPoint(0, 120 * notches)
    idle = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(spot, chart.viewport().mapToGlobal(spot), QPoint(), turn, *idle, False)
    QApplication.sendEvent(chart.viewport(), event)
    app.settle()


def test_branches_take_the_canvas_colours_as_they_grow_and_leaves_stay_put(app, chart):
    names = dict(chart.names.texts)
    assert list(names.values()) == list("eabcd")
    assert not any(is_drawn(chart, (3.2, 2), colour) for colour in theme().clusters)
    app.key("End")
    assert is_drawn(chart, (3.2, 2), QColor.fromRgba(int(app.canvas.points.colours[2])))
    assert chart.names.texts == names


def test_a_divisive_tree_grows_from_the_root(open_app):
    app = open_app(FIVE, "divisive", scale="none")
    chart = app.page("dendrogram").chart
    assert not is_drawn(chart, (0.5, 30), theme().muted)
    app.key(*["Right"] * 4)
    assert is_drawn(chart, (0.5, 30), theme().muted)
    assert not any(is_drawn(chart, (1.3, 1), colour) for colour in theme().clusters)


def test_dragging_the_cut_sets_the_count_and_undoes_as_one(app, chart):
    tree = chart.tree
    app.key("End")
    app.drag((2, 3), (2, 25), chart)
    assert (app.values["n_clusters"], app.state.is_last) == (1, True)
    assert chart.tree is tree
    app.key("Ctrl+Z")
    assert app.values["n_clusters"] == 3
    app.type("n_clusters", 2)
    assert any(is_drawn(chart, (x, 13.5), theme().accent) for x in (1, 1.05, 1.1))  # it is dashed


def test_a_cut_that_was_set_by_height_is_dragged_by_height(app, chart):
    app.type("distance_threshold", 3)
    app.key("End")
    app.drag((2, 3), (2, 10), chart)
    assert app.values["distance_threshold"] == pytest.approx(10, abs=0.2)
    assert app.state.labels.tolist() == [0, 0, 0, 0, 1]


def test_the_largest_gap_is_one_click_away_once_the_run_has_ended(app):
    assert not app.page("dendrogram").suggest.isVisible()
    app.key("End")
    app.press(app.page("dendrogram").suggest)
    assert app.state.labels.tolist() == [0, 0, 0, 0, 1]


def test_a_branch_highlights_and_selects_its_points_and_the_reverse(app, chart):
    app.type("n_clusters", 2)
    app.key("End")
    assert app.hover((3.5, 2), chart) == "2 points, merged at height 2"
    assert app.workspace.highlight.rows.tolist() == [2, 3]
    app.click((2, 4), chart)
    assert app.workspace.selection.rows.tolist() == [0, 1, 2, 3]
    assert not is_drawn(chart, (0, 10), theme().ink)
    app.hover(app.canvas.points.places[4])
    assert is_drawn(chart, (0, 10), theme().ink)


def test_zooming_in_brings_names_and_keeps_the_cut_in_reach(open_app):
    app = open_app(blobs(3000, 2), "agglomerative")
    app.key("End")
    page = app.page("dendrogram")
    assert not page.chart.names.texts
    scroll(app, page.chart, (1500, 1), 25)
    assert page.chart.names.texts
    top = page.chart.view.high
    assert "drag" in app.hover(top * (1, 0.97) - (2, 0), page.chart)
    app.press(page.fit)
    assert page.chart.view.low[0] < 0 and page.chart.view.high[0] > 2999


def test_an_inversion_is_marked_and_explained(open_app):
    app = open_app([(0, 0), (2, 0), (1, 1.8)], "agglomerative", linkage="centroid", n_clusters=2)
    app.key("End")
    chart = app.page("dendrogram").chart
    assert is_drawn(chart, (0.75, 1.8), theme().red)
    assert "inversion" in app.hover((0.5, 1.8), chart)


@pytest.mark.parametrize("points", [np.arange(5000.0) ** 2, np.ones((5000, 2))])
def test_a_long_chain_is_drawn_with_few_lines(open_app, points):
    app = open_app(points, "agglomerative", linkage="single")
    app.key("End")
    assert 0 < len(app.page("dendrogram").chart.branches.nodes) < 3000


def test_the_blackboard_marks_the_minimum_and_works_out_the_new_row(app):
    app.key("Right")
    board = app.page("blackboard")

    def middle(row, column):
        return board.view.to_places(board.grid.cell(row, column).center().toTuple())

    assert is_drawn(board, middle(1, 0), theme().fill)
    assert app.hover(middle(5, 2), board) == "d(new, c) = min(5, 4) = 4"
    app.key("Right")
    assert app.hover(middle(0, 1), board) == "d(a+b, c) = 4"
    assert app.workspace.highlight.rows.tolist() == [0, 1, 2]


def test_columns_are_the_leaves_when_they_are_clustered(open_app):
    frame = pd.DataFrame(blobs(30, 4), columns=["age<30", "R&D", "키", "w"])
    app = open_app(frame, "agglomerative", cluster="columns")
    chart = app.page("dendrogram").chart
    assert app.hover((0, 0), chart) == chart.names.texts[0]
    assert frame.columns[app.workspace.highlight.rows].tolist() == [chart.names.texts[0]]


@pytest.mark.parametrize(
    ("name", "start"), [("t.nwk", "(e:23.0,((a:1.0,b:1.0):3.0,"), ("t.csv", "left,right,")]
)
def test_the_tree_is_exported(app, monkeypatch, tmp_path, name, start):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
    app.press(app.page("dendrogram").export)
    assert (tmp_path / name).read_text("utf-8-sig").startswith(start)


@pytest.mark.parametrize(
    "settings",
    [
        *({"algorithm": "agglomerative", "linkage": name} for name in LINKAGES),
        {"algorithm": "agglomerative", "linkage": "average", "metric": "gower"},
        {"algorithm": "divisive"},
        {"algorithm": "divisive", "method": "bisecting"},
    ],
    ids=str,
)
def test_every_step_shows_what_it_measured(open_app, settings):
    app = open_app(blobs(6, 3), n_clusters=2, **settings)
    switch = next(b for b in app.window.findChildren(QCheckBox) if b.text() == "Measured distance")
    app.key("Right")
    while not app.state.is_last:
        with_measure = app.canvas.grab().toImage()
        app.press(switch)
        if app.state.phase.name not in ("choose", "split"):
            assert app.canvas.grab().toImage() != with_measure
        app.press(switch)
        app.key("Right")


def test_nothing_on_the_tree_tells_of_the_merges_to_come(open_app):
    def first_steps(far):
        app = open_app(FIVE.replace(30.5, far), "agglomerative", linkage="single", scale="none")
        app.key("Right", "Right")
        chart = app.page("dendrogram").chart
        chart._growing.stop()
        return chart.viewport().grab().toImage()

    assert first_steps(30.5) == first_steps(3000.5)


def test_a_tree_on_its_side_names_every_leaf_in_full_and_is_cut_there(open_app):
    frame = FIVE.assign(name=[f"The county of {letter * 12}" for letter in "abcde"])
    app = open_app(frame, "agglomerative", linkage="single", scale="none")
    app.key("End")
    page = app.page("dendrogram")
    assert page.sideways.isChecked()
    assert sorted(page.chart.names.texts.values()) == list(frame["name"])
    app.drag((2, 3), (2, 10), page.chart)
    assert app.values["n_clusters"] == 2
    app.press(page.sideways)
    assert not page.chart.sideways
    app.key("Ctrl+Z")
    assert page.chart.sideways


def test_a_long_tree_scrolls_to_each_merge_and_is_exported_whole(open_app, tmp_path):
    frame = pd.DataFrame(blobs(120, 2)).assign(name=[f"site {i} end" for i in range(120)])
    app = open_app(frame, "agglomerative")
    page = app.page("dendrogram")
    app.press(page.sideways)
    for _ in range(6):
        app.key("Right")
        detail, (low, high) = app.state.detail, page.chart.leaf_range
        assert low < detail.tree.layout.centres[120 + detail.row] < high < low + 60
    path = tmp_path / "tree.svg"
    render(app.workspace.snapshot(), path, None, None, chart=False, dark=False, view="dendrogram")
    assert all(name in path.read_text("utf-8") for name in frame["name"])


def test_the_matrix_shows_whole_lines_counts_the_others_and_copies_as_cells(open_app, monkeypatch):
    app = open_app(blobs(18, 2), "agglomerative")
    app.key("Right")
    board, texts = app.page("blackboard"), []
    monkeypatch.setattr(QPainter, "drawText", lambda _, *arguments: texts.append(arguments[-1]))
    board.viewport().grab()
    lines = [text for text in texts if text.startswith("d(new")]
    assert lines and not any("…" in line for line in lines)
    assert f"{16 - len(lines)} more lines: point at their cells in the new row." in texts
    board.setFocus()
    app.key("Ctrl+C")
    cells = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    copied = np.array([line[1:] for line in cells[1:19]], float)
    np.testing.assert_allclose(copied, app.state.run.space.matrix())


def test_a_cell_rounds_halves_as_by_hand():
    assert [brief(value) for value in (0.625, 0.375, -0.125)] == ["0.63", "0.38", "−0.13"]

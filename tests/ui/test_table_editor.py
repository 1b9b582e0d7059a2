"""Typing an exercise, editing a table, and leaving rows out."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QStyleOptionViewItem

import clustviz
from clustviz.data.export import write_table
from clustviz.export.script import script_for
from tests.ui.driver import LEFT
from tests.ui.test_tables import click_cell, dialog, shown

SHOP = "name,price,weight\nKim,1.50,007\nLee,2.00,8\nPark,9.10,30\nChoi,8.00,31\nHan,900,2\n"
_SPECIAL = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}


@pytest.fixture
def shop(open_app, tmp_path):
    (path := tmp_path / "shop.csv").write_text(SHOP)
    app = open_app(path, n_clusters=2)
    app.view = app.page("table").view
    return app


def write(app, text):
    """Without waiting for the runs in between, like a quick typist."""
    for letter in text:
        QTest.keyClick(QApplication.focusWidget(), _SPECIAL.get(letter, letter))
    app.settle()


def cells(app):
    columns = app.table.columns
    return [" ".join(column.text(row) for column in columns) for row in range(len(app.table))]


def test_points_are_typed_in_three_dimensions(app):
    app.trigger("type_points")
    write(app, "2\t10\t1\n2\t5\t0\n8 4 1/2\nP(1, 1, 1)\n")
    assert cells(app) == ["A 2 10 1", "B 2 5 0", "C 8 4 0.5", "P 1 1 1"]
    assert app.state.run.space.points[0].tolist() == [2, 10, 1]
    app.key("Ctrl+Z")
    assert len(app.table) == 3


def test_a_matrix_is_typed_as_one_triangle(app):
    app.trigger("type_matrix")
    write(app, "2\n6\t5\n10\t9\t4\n9\t8\t5\t3\n")
    assert app.problem is None and app.state.run.space.given
    tree = clustviz.run(app.table, "agglomerative", linkage="single").tree
    assert tree[:, 2].tolist() == [2, 3, 4, 5]


def test_a_list_of_points_is_pasted_anywhere(app):
    QApplication.clipboard().setText("A1(2, 100), A2(2, 5), A3(8, 4)")
    app.key("Ctrl+V")
    assert cells(app) == ["A1 2 100", "A2 2 5", "A3 8 4"]
    assert app.workspace.document.is_unsaved(app.workspace.scene)
    assert app.canvas.view.high[1] > 100
    click_cell(app, app.page("table").view, 3, 2)
    write(app, "-900 0\n")
    app.qtbot.waitUntil(lambda: bool(app.canvas.view.low[0] < -900))


def test_typing_triggers_no_shortcut(shop):
    click_cell(shop, shop.view, 1, 1)
    tool = shop.workspace.tool
    write(shop, "Eve SP+\n")
    QApplication.sendEvent(shop.view, event := QInputMethodEvent())
    event.setCommitString("김")
    QApplication.sendEvent(shop.view, event)
    write(shop, "\nlost")
    shop.key("Esc")
    assert shown(shop.view, 1)[:4] == ["Kim", "Eve SP+", "김", "Choi"]
    assert (shop.workspace.tool, shop.workspace.player.playing) == (tool, False)


def test_a_bad_entry_is_marked_and_kept_with_the_unedited_cells(shop, tmp_path):
    click_cell(shop, shop.view, 1, 2)
    write(shop, "2..5\t9\n")
    index = shop.view.model().index(1, 2)
    assert "“2..5” is not a number" in index.data(Qt.ItemDataRole.ToolTipRole)
    assert index.data(Qt.ItemDataRole.BackgroundRole).red() > 200
    assert shop.state.labels[1] == -2
    clustviz.run(shop.table, "kmeans", n_clusters=2).save(scene := tmp_path / "a.clustviz")
    shop.window.files.open(scene)
    shop.settle()
    write_table(out := tmp_path / "out.csv", shop.table, {})
    assert out.read_text("utf-8-sig") == SHOP.replace("2.00,8", "2..5,9")


def test_a_renamed_column_keeps_its_transform(shop):
    shop.workspace.change(transform={"price": "log"})
    header = shop.view.horizontalHeader()
    QTest.mouseDClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(2) + 20, 8))
    write(shop, "cost\n")
    assert (shop.values["transform"], shop.problem) == ((("cost", "log"),), None)
    shop.view.go_to(0, 2)
    shop.trigger("delete_column")
    assert (cells(shop)[0], shop.values["transform"]) == ("Kim 007", None)


def test_cells_are_pasted_cleared_and_copied(shop):
    click_cell(shop, shop.view, 4, 2)
    QApplication.clipboard().setText("3\t4\n5\t6\n")
    shop.key("Ctrl+V", "Backspace")
    assert cells(shop)[4:] == ["Han  4", " 5 6"]
    shop.key("Ctrl+Z", "Ctrl+Z")
    shop.trigger("finish")
    click_cell(shop, shop.view, 0, 1)
    shop.key("Shift+Down", "Ctrl+C")
    k = shop.state.labels[0]
    expected = f"name\tprice\tweight\tCluster\nKim\t1.50\t007\t{k}\nLee\t2.00\t8\t{k}\n"
    assert QApplication.clipboard().text() == expected
    shop.key("Del")
    assert len(shop.table) == 3


def test_rows_are_left_out_and_brought_back(shop):
    page = shop.view.parent()
    shop.trigger("condition")
    condition = dialog(shop)
    QTest.keyClicks(condition.value, "eight")
    assert "not a number" in condition.outcome.text() and not condition.go.isEnabled()
    condition.value.setEditText("8")
    assert condition.outcome.text().startswith("2 of the 5 rows")
    shop.press(condition.go)
    assert np.flatnonzero(shop.state.labels == -2).tolist() == [2, 4]
    assert "np.delete(X, [2, 4]" in script_for(shop.state.run)
    for line, excluded in ((2, (4,)), (0, (0, 4))):
        click_cell(shop, shop.view, line, 1)
        shop.press(page.leave_out)
        assert shop.table.excluded == excluded


def test_a_number_shows_whole_or_not_at_all(open_app):
    points = np.ones((60, 12)) * np.arange(60)[:, None]
    points[-1] = 12669123456
    app = open_app(points)
    view = app.page("table").view
    view.scrollToBottom()
    app.settle()
    app.settle()
    texts = []
    for column in range(1, view.columnAt(view.viewport().width() - 1) + 1):
        option, index = QStyleOptionViewItem(), view.model().index(59, column)
        option.rect = box = view.visualRect(index)
        view.itemDelegate().initStyleOption(option, index)
        room = box.intersected(view.viewport().rect()).width()
        texts.append(option.text)
        assert option.text == "…" or view.fontMetrics().horizontalAdvance(option.text) < room
    assert set(texts[:-1]) == {"12669123456"}

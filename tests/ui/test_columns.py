"""Looking at the columns, transforming them, and choosing among many."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox
from scipy import stats

from clustviz.data.column_summary import skewness, summarise
from clustviz.data.column_transforms import NO_TRANSFORM
from clustviz.data.table import Table
from clustviz.export.script import script_for
from clustviz.ui.panels.column_list import ColumnList
from clustviz.ui.tables.condition import ConditionDialog
from tests.ui.test_tables import features, shown


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "income": rng.lognormal(8, 1, 200),
            "visits": np.floor(rng.lognormal(1, 1.2, 200)),
            "age": rng.normal(40, 9, 200),
            "height": rng.normal(170, 9, 200),
            "weight": rng.normal(70, 9, 200),
        }
    )
    frame.loc[[3, 4], "age"] = np.nan
    return frame


def test_a_summary_agrees_with_pandas(open_app, frame):
    card = open_app(frame, exclude=[0]).page("columns").cards[2]
    age = frame["age"][1:].dropna()
    assert card.about.text() == (
        f"Mean {age.mean():.4g}, median {age.median():.4g}, standard deviation {age.std():.4g}.\n"
        "2 values are missing."
    )
    assert card.bars.counts == np.histogram(age, 14)[0].tolist()
    assert skewness(frame["income"].to_numpy()) == pytest.approx(stats.skew(frame["income"]))


@pytest.mark.parametrize("values", [[7.0], [1e308, -1e308, 0], [1e-320, 0], [5, 5, np.nan]])
def test_extreme_columns_have_a_histogram(values):
    table = Table.of_points(np.array(values, float)[:, None])
    assert summarise(table, table["x"], NO_TRANSFORM).bars.sum() == np.isfinite(values).sum()


def test_one_click_takes_the_logs_and_the_units_stay(open_app, frame):
    app = open_app(frame)
    page = app.page("columns")
    assert [card.take_log.isVisible() for card in page.cards] == [True, True, False, False, False]
    app.press(page.take_logs)
    assert dict(app.values["transform"]) == {"income": "log", "visits": "log1p"}
    assert not page.take_logs.isVisible() and "np.log1p(" in script_for(app.state.run)
    view, places = app.canvas.view, app.state.projection.positions
    assert (view.low < places).all() and (places < view.high).all()
    outcome, used = app.state.run.outcome, frame.dropna()
    typical = stats.gmean(used["income"][outcome.labels == 0])
    assert outcome.fields["centers"][0, 0] == pytest.approx(typical)
    app.key("Ctrl+Z")
    assert app.values["transform"] is None


def test_a_log_of_zero_is_refused_with_the_alternative(open_app, frame):
    app = open_app(frame)
    card = app.page("columns").cards[1]
    card.choice.setObjectName("visits")
    app.choose("visits", "log")
    row = frame.dropna().query("visits == 0").index[0] + 1
    assert f"0, which is in row {row} of “visits”" in app.problem
    app.press(app.window.canvas_area.banner.remedy)
    assert (card.choice.box.currentData(), app.problem) == ("log1p", None)


def test_scatter_plots_are_chosen_and_opened_on_the_canvas(open_app, frame):
    app = open_app(frame)
    page = app.page("scatter-matrix")
    for place in (0, 4):
        page.menu.aboutToShow.emit()
        page.menu.actions()[place].trigger()
        app.settle()
    assert [column.name for column in page.chart.plots.columns] == list(frame)[1:]
    app.click([1.5, -3.5], page.chart)
    assert app.state.projection.columns == ("age", "weight")


def test_scatter_plots_have_a_legend_that_follows_the_clusters(open_app, frame):
    app = open_app(frame)
    chart = app.page("scatter-matrix").chart
    app.key("End")
    sizes = np.bincount(app.state.frame.labels[app.state.frame.labels >= 0])
    expected = [f"Cluster {k} ({size})" for k, size in enumerate(sizes)]
    assert [item.text for item in chart.legend_items] == expected
    assert chart.footer.height() > 0 and chart.view.box.bottom() <= chart.footer.top()


def test_the_column_list_grows_and_ticks_all_that_are_found(open_app):
    names = [f"{kind} {n}" for kind in ("size", "Price") for n in "abcdefghijklmnopqrst"]
    app = open_app(pd.DataFrame(np.random.default_rng(0).random((50, 40)), columns=names))
    columns = app.window.findChild(ColumnList)
    before = columns.view.height()
    app.window.resize(1366, 1068)
    app.qtbot.waitUntil(lambda: columns.view.height() >= before + 200)
    columns.search.setFocus()
    QTest.keyClicks(columns.search, "price ")
    assert shown(columns.view, 0) == names[20:]
    app.press(columns.all)
    assert features(app) == names[:20]
    columns.search.clear()
    app.press(columns.all)
    assert features(app) == names


def test_scrolling_past_a_transform_does_not_change_it(open_app):
    app = open_app(np.random.default_rng(0).lognormal(size=(30, 12)), "kmeans")
    box, scene = app.page("columns").findChild(QComboBox), app.workspace.scene
    spot = QPointF(box.mapTo(app.window, box.rect().center()))
    QTest.wheelEvent(app.window.windowHandle(), spot, QPoint(0, -120))
    app.settle()
    assert app.workspace.scene is scene
    assert box.mapTo(app.window, box.rect().center()).y() < spot.y()


def test_a_single_skewed_column_is_offered_without_scrolling(open_app, frame):
    app = open_app(frame[["age", "height", "weight", "income"]])
    page = app.page("columns")
    assert "income" in page.take_logs.text()
    app.press(page.take_logs)
    assert dict(app.values["transform"]) == {"income": "log"}


def test_a_change_of_page_never_sends_the_keys_into_the_table(open_app, frame):
    app = open_app(frame)
    app.page("scatter-matrix").chart.setFocus()
    app.page("table")
    app.key("M")
    assert app.workspace.tool == "measure"


def test_one_enter_leaves_out_the_rows_with_the_offered_category(open_app):
    app = open_app({"shop": ["Seoul", "Busan"] * 4, "x": [1, 5, 2, 9, 4, 7, 3, 8.5]}, n_clusters=2)
    app.page("table").view.go_to(0, 1)
    app.trigger("condition")
    value = app.window.findChild(ConditionDialog).value
    value.lineEdit().selectAll()
    shop = value.currentText()
    QTest.keyClick(value, Qt.Key.Key_Return)
    app.settle()
    assert [app.table["shop"].text(row) for row in app.table.excluded] == [shop] * 4

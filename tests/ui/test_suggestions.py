"""A doubt about the table is shown in the sidebar, and its fix is one click and one undo step."""

from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QToolButton

from clustviz.ui.panels.data import DataPanel
from clustviz.ui.panels.suggestions import Suggestions
from clustviz.ui.tables.preview import Preview

SMALL = Path(__file__).parents[1] / "data" / "small"


def offered(app):
    buttons = app.window.findChild(Suggestions).findChildren(QToolButton)
    return {button.text(): button for button in buttons if button.isVisible()}


def test_a_fix_keeps_the_edits_and_can_be_undone(open_app):
    app = open_app(SMALL / "missing_code_999.csv")
    app.workspace.propose(app.workspace.scene.with_table(app.table.without_rows(np.array([0]))))
    app.settle()
    app.press(offered(app)["Treat as missing"])
    assert (len(app.table), app.table["q1"].missing, offered(app)) == (19, 1, {})
    app.key("Ctrl+Z")
    assert (len(app.table), app.table["q1"].missing) == (19, 0)
    app.press(offered(app)["Dismiss"])
    assert not offered(app)


def test_a_row_is_left_out_and_brought_back(open_app):
    app = open_app(SMALL / "zero_coordinates.csv")
    app.press(offered(app)["Leave out 1 row"])
    assert len(app.state.run.space) == 19
    assert np.ptp([app.canvas.view.low, app.canvas.view.high], axis=0).max() < 5  # fitted again
    app.press(app.window.findChild(DataPanel).bring_back)
    assert len(app.state.run.space) == 20


def test_dashes_can_be_filled(open_app):
    app = open_app(SMALL / "dash_for_zero.csv")
    app.press(offered(app)["Fill with the median"])
    assert (len(app.state.run.space), offered(app)) == (12, {})


def test_missing_values_can_be_typed_in_the_preview(open_app):
    app = open_app(SMALL / "missing_code_999.csv")
    app.window.files.preview()
    app.settle()
    app.type("missing_values", "999, -99")
    app.press(app.window.findChild(Preview).use_button)
    assert [column.missing for column in app.table.columns] == [1, 1, 0]

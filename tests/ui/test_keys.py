import pytest
from PySide6.QtTest import QTest

from tests.ui.driver import LEFT


@pytest.mark.parametrize("field", ["algorithm", "metric", "n_clusters"])
def test_a_step_too_many_changes_no_setting(app, field):
    app.workspace.change(algorithm="agglomerative", linkage="average", metric="manhattan")
    app.settle()
    before = app.workspace.scene.setup
    app.widget(field).editor.setFocus()
    app.key("Enter", "Home", "Left", "PgUp", "C", "End")
    assert app.state.is_last
    app.key("End", "Right", "PgDown")
    assert app.workspace.scene.setup == before


def test_arrows_still_choose_in_a_list(app):
    app.widget("algorithm").editor.setFocus()
    app.key("Down")
    assert app.workspace.scene.setup.algorithm_name == "kmedoids"


def test_select_all_in_a_number_field_selects_its_text(app):
    QTest.mouseClick(app.widget("n_clusters").editor, LEFT)
    app.key("Ctrl+A", "5", "Return")
    assert (app.values["n_clusters"], len(app.workspace.selection.rows)) == (5, 0)


def test_enter_hands_the_keys_back_to_the_run(open_app):
    app = open_app(algorithm="dbscan")
    QTest.mouseClick(app.widget("eps").editor, LEFT)
    app.key("5", "Left", ".", "Return", "Right")
    assert (app.values["eps"], app.state.index) == (0.5, 1)


def test_a_field_keeps_the_focus_when_its_form_gains_a_line(open_app):
    app = open_app(algorithm="kmedoids")
    app.widget("metric").editor.setFocus()
    app.key("Down", "Down")
    assert app.workspace.scene.setup.metric == "minkowski"
    assert app.widget("metric").editor.hasFocus()


def test_space_presses_a_button_only_if_tab_reached_it(app):
    spokes = app.widget("spokes")
    spokes.setFocus()  # as when the control that had the focus goes away
    app.key("Space", "Space")
    assert not spokes.isChecked()
    app.widget("trails").setFocus()
    app.key("Tab", "Space")
    assert spokes.isChecked()

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.data.generators import generate
from tests.benchmarks.harness import blobs
from tests.ui.driver import LEFT


def test_step_is_named_after_its_next_action_and_back_undoes_it(app):
    names, sentences = [], [app.sentence]
    while app.action("step").isEnabled():
        names.append(app.action("step").text())
        app.trigger("step")
        sentences.append(app.sentence)
    assert names[:4] == ["Step: pick a centre"] * 3 + ["Step: assign and update"]
    assert sentences[-1].startswith("Converged")
    for sentence in reversed(sentences[:-1]):
        app.trigger("back")
        assert app.sentence == sentence
    assert not app.action("back").isEnabled()


def test_keys_of_a_keyboard_and_a_clicker(app):
    app.key("Right", "PgDown", "PgDown", "PgUp")
    assert app.state.index == 2
    app.key("Right", "Shift+Right")
    assert app.state.phase.name == "assign"
    app.key("Left")
    assert app.state.index == 3
    app.key("End")
    assert app.state.is_last
    app.key("Home")
    assert app.state.index == 0


def test_keys_still_drive_the_run_after_a_click_in_a_number_field(app):
    QTest.mouseClick(app.widget("n_clusters").editor, LEFT)
    app.key("Right", "PgDown")
    assert (app.state.index, app.values["n_clusters"]) == (2, 3)


def test_half_steps_rest_between_assigning_and_updating(open_app):
    app = open_app(init="random")
    app.press(app.window.transport.fine)
    app.key("Right", "Right")
    assert app.state.phase.name == "assign"
    assert app.action("step").text() == "Step: update"
    current = [line.text() for line in app.window.explanation.lines if line.property("current")]
    assert current == ["assign each point to its nearest centre"]
    assert r"\arg\min_k" in app.window.explanation.formula.blocks[0].math.latex


def test_auto_plays_every_step_to_the_result_and_stops(app, qtbot):
    seen = []
    app.window.frameChanged.connect(seen.append)
    app.workspace.player.speed = 8
    app.key("Space")
    assert app.action("auto").text() == "Pause"
    qtbot.waitUntil(lambda: not app.action("auto").isChecked(), timeout=20_000)
    assert [state.index for state in seen] == sorted({state.index for state in seen})
    np.testing.assert_array_equal(seen[-1].labels, clustviz.run(app.table, "kmeans").labels)


def test_space_pauses(app, qtbot):
    app.key("Space", "Space")
    with qtbot.assertNotEmitted(app.window.frameChanged, wait=800):
        pass
    assert not app.state.is_last


def test_a_click_on_the_scrub_bar_goes_there(app):
    bar = app.window.transport.scrubber
    QTest.mouseClick(bar, LEFT, pos=QPoint(bar.width() - 2, 8))
    assert app.state.is_last


def test_a_step_asked_for_before_the_run_is_ready_is_not_lost(app):
    app.workspace.change(n_clusters=5)
    app.action("step").trigger()
    app.action("step").trigger()
    app.settle()
    assert app.state.index == 2


def test_a_script_can_step_the_moment_that_show_returns(qtbot):
    window = clustviz.show([0, 1, 10, 11], "kmeans", init=[0, 1], block=False)
    qtbot.addWidget(window)
    window.findChild(QAction, "finish").trigger()
    finished = {"check_params_cb": lambda state: state.is_last, "timeout": 60_000}
    with qtbot.waitSignal(window.frameChanged, **finished) as signal:
        pass
    assert signal.args[0].labels.tolist() == [0, 0, 1, 1]


def test_changing_the_data_during_auto_never_shows_a_stale_frame(open_app):
    app = open_app(blobs(20_000, 2), n_clusters=12)
    seen = []
    app.key("Space")
    app.window.frameChanged.connect(seen.append)
    app.workspace.open_table(generate("moons", count=77))
    app.settle()
    assert {len(state.labels) for state in seen} == {77}


def test_closing_during_a_long_run_stops_it(app):
    app.workspace.open_table(generate("uniform", count=300_000))
    app.workspace.change(n_clusters=200, n_init=1000)
    app.action("auto").trigger()
    app.qtbot.wait(400)
    assert app.workspace.player.busy
    app.window.close()
    assert not app.workspace.player.worker.busy


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize("columns", [1, 2, 5])
def test_every_algorithm_is_drawn_through_its_run(open_app, name, columns):
    app = open_app(blobs(40, columns, centres=3), name)
    for index in np.unique(np.linspace(0, len(app.state.run.timeline) - 1, 6, dtype=int)):
        app.workspace.player.seek(int(index))
        app.settle()
        assert app.sentence == str(app.state.run.timeline[index].message)
    assert app.problem is None

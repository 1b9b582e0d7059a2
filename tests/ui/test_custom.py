"""A user's own algorithm in the window."""

import threading
from pathlib import Path

import psutil
import pytest
from PySide6.QtWidgets import QFileDialog

import clustviz
from clustviz import Step
from clustviz.data.generators import generate

CODE = """from typing import Literal
from clustviz import Step

def mine(points, cut: float = 0.0, flip: bool = False, axis: Literal[0, 1] = 0):
    yield Step("Start.", centers=points[:2], links=[(0, 1)])
    print("cut is", cut)
    right = (points[:, axis] > cut) != flip
    yield Step(f"{cut} {flip} {axis}", labels=["east" if r else "west" for r in right])
"""


@pytest.fixture
def path(tmp_path, monkeypatch):
    """The file that every file dialog chooses."""
    path = tmp_path / "mine.py"
    for dialog in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(path), ""))
    return path


@pytest.fixture
def opened(app, path):
    path.write_text(CODE)
    app.trigger("open_algorithm")
    return app


def save(app, path, code, until):
    """As an editor that writes a new file and renames it."""
    draft = path.with_suffix(".tmp")
    draft.write_text(code)
    draft.replace(path)
    app.qtbot.waitUntil(lambda: bool(until()), timeout=30_000)


def test_the_form_the_code_and_the_pages(opened):
    app = opened
    app.key("Right")
    app.type("cut", "-0.5")
    app.press(app.widget("flip").editor)
    app.choose("axis", "1")
    assert app.sentence == "-0.5 True 1"
    page = app.window.chart_tabs.current
    assert page.printed.toPlainText() == "cut is -0.5"
    assert [mark.cursor.blockNumber() + 1 for mark in page.code.extraSelections()] == [8]
    assert {entry.name for entry in app.canvas.overlay.legend(app.canvas.context)} == {
        "east",
        "west",
    }
    for name in ("silhouette", "profiles", "table"):
        app.page(name)
    app.choose("algorithm", "kmeans")
    app.choose("algorithm", "mine.py")
    assert (app.sentence, app.problem) == ("0.0 False 0", None)  # still at the end


def test_saving_runs_it_again_and_mistakes_keep_the_steps(opened, path):
    app = opened
    app.key("End")
    app.type("cut", "2")
    save(app, path, CODE + "    yield Step(f'More {cut}')\n", lambda: app.sentence == "More 2.0")
    save(app, path, CODE + "    if\n", lambda: "line 9: SyntaxError" in str(app.problem))
    assert app.sentence == "More 2.0"
    save(app, path, CODE + "    oops\n", lambda: "line 9: NameError" in str(app.problem))
    assert app.sentence == "2.0 False 0"
    save(app, path, CODE.replace("0.0", "1.5"), lambda: app.sentence == "1.5 False 0")
    assert app.problem is None


def test_a_file_that_is_broken_at_first_opens_once_it_is_mended(app, path):
    path.write_text("def mine(")
    app.window.files.open(path)
    assert "line 1: SyntaxError" in app.problem
    save(app, path, CODE, lambda: app.sentence == "Start.")


def test_an_endless_loop_can_be_stopped_and_does_not_block_closing(opened, path):
    app, before = opened, set(psutil.Process().children())
    endless = CODE + "    while True:\n        try: sum(range(10**18))\n        except: pass\n"
    save(app, path, endless, lambda: app.window.transport.counter.text() == "0 / 1…")
    app.trigger("stop")
    app.qtbot.waitUntil(lambda: set(psutil.Process().children()) <= before)
    app.key("Right")
    assert app.sentence == "0.0 False 0"
    app.window.canvas_area.banner.remedy.click()
    app.qtbot.waitUntil(lambda: app.state.is_partial, timeout=30_000)
    app.window.close()
    assert set(psutil.Process().children()) <= before


def test_an_endless_function_ends_with_its_window(qtbot):
    def endless(points):
        yield Step("One.")
        while True:
            pass

    window = clustviz.show([0, 1, 5], endless, block=False)
    qtbot.addWidget(window)
    qtbot.waitUntil(lambda: window.workspace.state.is_partial, timeout=30_000)
    window.close()
    qtbot.waitUntil(lambda: all(t.name != "clustviz-custom" for t in threading.enumerate()))


def test_a_scene_asks_for_its_file_and_then_opens_where_it_was(app, path):
    path.write_text(CODE + "open(__file__ + '.ran', 'w').close()")
    scene, trace = path.with_suffix(".clustviz"), Path(f"{path}.ran")
    clustviz.run(generate("moons", count=50), path, cut=0.25, flip=True).save(scene)
    trace.unlink()
    app.window.files.open(scene)
    app.settle()
    assert "mine.py" in app.problem
    assert (len(app.table), trace.exists()) == (50, False)
    app.press(app.window.canvas_area.banner.remedy)
    assert (app.sentence, app.problem) == ("0.25 True 0", None)


def test_compare_marks_the_first_step_that_differs(open_app, path):
    app = open_app(generate("uniform"), init="random", n_init=1)
    app.trigger("compare")
    app.trigger("new_algorithm")
    area = app.window.canvas_area
    assert area.agreement.text() == "The two give the same labels at every step."
    wrong = path.read_text().replace(".mean(axis=0)", ".max(axis=0)")
    save(app, path, wrong, lambda: "first differ at step 3 of my_kmeans" in area.agreement.text())
    assert app.window.transport.scrubber.marked == 3
    app.press(area.to_difference)
    ours, mine = (player.state for player in app.workspace.players)
    assert (ours.phase.name, mine.index) == ("assign", 3)
    assert len(app.workspace.selection.rows) > 0

"""Playing a run while it still computes."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from clustviz.algorithms.contract import Outcome
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg
from clustviz.core.timeline import Chapter, Frame, Phase

PHASE = Phase("count", msg("begin"))


class Gated:
    """An algorithm of six frames, each of which waits until the test allows it."""

    def __init__(self):
        self.allow, self.fails = threading.Semaphore(3), False

    def __call__(self, space, seed, **values):
        labels = np.zeros(len(space), np.int32)
        for index in range(6):
            while not self.allow.acquire(timeout=0.01):
                checkpoint()
            if self.fails:
                raise InputError(msg("Noise"))
            yield Chapter.of(
                PHASE, lambda k=index: Frame(labels + k, msg("Cluster {k}", k=k), None)
            )
        return Outcome(labels, {})


@pytest.fixture
def gated(app, monkeypatch):
    gated = Gated()
    monkeypatch.setitem(ALGORITHMS, "kmedoids", replace(ALGORITHMS["kmedoids"], run=gated))
    app.workspace.change(algorithm="kmedoids")
    app.qtbot.waitUntil(lambda: app.window.transport.counter.text() == "0 / 2…")
    return gated


def test_a_step_is_taken_at_once_or_as_soon_as_it_exists(app, gated):
    for _ in range(3):
        app.action("step").trigger()
    assert (app.sentence, app.state.is_last) == ("Cluster 2", False)
    gated.allow.release(2)
    app.qtbot.waitUntil(lambda: app.window.transport.counter.text() == "3 / 4…")
    app.action("back").trigger()
    gated.allow.release()
    app.settle()
    assert app.window.transport.counter.text() == "2 / 5"


@pytest.mark.parametrize("button", ["auto", "finish"])
def test_auto_and_finish_follow_the_computation(app, gated, button):
    app.workspace.player.speed = 8
    app.action(button).trigger()
    for index in (2, 3, 4):
        app.qtbot.waitUntil(lambda index=index: app.state.index == index)
        app.qtbot.wait(120)
        gated.allow.release()
    app.qtbot.waitUntil(lambda: app.state.is_last)
    assert (app.state.index, app.workspace.player.playing) == (5, False)


def test_a_run_that_fails_keeps_its_earlier_steps(app, gated):
    gated.fails = True
    gated.allow.release()
    app.settle()
    app.key("End")
    assert (app.problem, app.sentence) == ("Noise", "Cluster 2")


def test_a_stopped_run_keeps_its_steps_and_can_be_run_again(app, gated):
    app.trigger("stop")
    app.key("End")
    assert (app.problem, app.state.index) == ("You stopped the run before it finished.", 2)
    app.qtbot.wait(50)  # for the cancelled thread to leave the gate
    gated.allow.release(6)
    app.press(app.window.canvas_area.banner.remedy)
    assert (app.problem, app.state.index) == (None, 5)

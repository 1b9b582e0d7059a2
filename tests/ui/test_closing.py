"""Nothing outlives a closed window: no unseen picture, and no work on another thread."""

import itertools
import threading
import time
from contextlib import suppress

import pytest
import shiboken6
from PySide6.QtCore import QObject, QSize
from PySide6.QtWidgets import QApplication, QFileDialog

from clustviz.core.jobs import Cancelled, checkpoint
from clustviz.playback.worker import Worker
from clustviz.ui.documents.view import FormulaLabel
from clustviz.ui.export.offscreen import OffscreenRenderer


def renderers():
    return [w for w in QApplication.topLevelWidgets() if isinstance(w, OffscreenRenderer)]


def start_endless_work(worker, lingering=0.0):
    """Returns an event that is set when it has stopped, so many seconds after it is cancelled."""
    started, stopped = threading.Event(), threading.Event()

    def work():
        started.set()
        with suppress(Cancelled):
            for _ in range(2000):
                checkpoint()
                time.sleep(0.01)
        time.sleep(lingering)
        stopped.set()

    worker.start(work, print, print)
    started.wait()
    return stopped


@pytest.mark.parametrize("command", ["solution", "picture"])
def test_a_dialog_stops_drawing(app, monkeypatch, tmp_path, command):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a.pdf"), ""))
    monkeypatch.setattr(OffscreenRenderer, "wait", lambda *_: itertools.repeat(0.0))
    app.action(command).trigger()
    app.qtbot.waitUntil(lambda: bool(renderers()), timeout=60_000)
    app.window.close()
    assert not renderers()


def test_an_export_stops_the_work_of_its_chart(app, tmp_path):
    app.window.exports.export(tmp_path / "a.png", QSize(600, 400), chart=True)
    stopped = start_endless_work(Worker(*renderers()))
    app.window.close()
    assert stopped.is_set()
    shiboken6.delete(app.window)
    assert not renderers()


def test_a_formula_that_is_due_when_the_window_closes_is_dropped(app):
    label = app.window.findChild(FormulaLabel)
    label.set_latex("x^2 + 1")
    app.window.close()
    QApplication.processEvents()
    assert not any(worker.busy for worker in label.findChildren(Worker))


def test_deleting_a_worker_cancels_its_work(qapp):
    owner = QObject()
    stopped = start_endless_work(Worker(owner))
    shiboken6.delete(owner)
    assert stopped.wait(10)


def test_closing_waits_for_work_that_was_dropped_earlier(app):
    owner = QObject(app.window)
    stopped = start_endless_work(Worker(owner), lingering=0.3)
    shiboken6.delete(owner)
    app.window.close()
    assert stopped.is_set()

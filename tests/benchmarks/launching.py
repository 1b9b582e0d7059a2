"""From starting Python to the window, to the first possible step, and to each other first run."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

import clustviz
from tests.benchmarks.harness import Row
from tests.benchmarks.painting import settle, slowest

ROOT = Path(__file__).parents[2]


def _launch(bytecode, *words, **variables):
    """With compiled bytecode, as after an installation, whatever the environment says."""
    command = [sys.executable, "-E", f"-Xpycache_prefix={bytecode}", "-m", __name__]
    arguments = [*command, str(time.time()), *words]
    return json.loads(subprocess.check_output(arguments, cwd=ROOT, env=os.environ | variables))


def rows():
    """No warm-up runs behind the window, so the very first launch is at its worst."""
    with tempfile.TemporaryDirectory() as bytecode, tempfile.TemporaryDirectory() as home:
        _launch(bytecode, "all")  # so that the bytecode and the kernels are there
        first, later = _launch(bytecode, CLUSTVIZ_HOME=home), [_launch(bytecode) for _ in range(3)]
        others = _launch(bytecode, "all")
    for event, seconds in first.items():
        yield Row(f"Very first launch from source: {event}", seconds)
    for event in first:
        yield Row(f"Later launch: {event}", min(times[event] for times in later))
    yield from slowest(Row(event, others[event]) for event in others.keys() - first.keys())


def _time_the_window(launched, with_others):
    def note_the_first_frame():
        window.repaint()
        times.setdefault("the first step is possible", time.time() - launched)

    window = clustviz.show(block=False)
    QApplication.processEvents()
    times = {"the window is up": time.time() - launched}
    window.frameChanged.connect(note_the_first_frame)
    times["longest pause"] = settle(window, until=lambda: window.workspace.state.frame)

    from clustviz.algorithms.registry import ALGORITHMS

    for name in list(ALGORITHMS)[1:] if with_others else ():
        start = time.time()
        settle(window, lambda name=name: window.workspace.change(algorithm=name))
        times[f"First {name} after a later launch, 300 points"] = time.time() - start
    window.close()
    return times


if __name__ == "__main__":
    print(json.dumps(_time_the_window(float(sys.argv[1]), "all" in sys.argv)))

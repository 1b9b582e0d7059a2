"""From the key to the painted stop, for every stop of the lessons that ship."""

import statistics
import time

import clustviz
from clustviz.lessons.reader import shipped
from tests.benchmarks.harness import Row
from tests.benchmarks.painting import settle


def _moves(window):
    """Each move's name and its seconds."""
    for path in shipped():
        settle(window, window.course.open, path)
        for number in range(2, len(window.course.lesson.stops) + 1):
            start = time.perf_counter()
            settle(window, window.course.move, 1)
            yield f"{path.stem}, stop {number}", time.perf_counter() - start


def rows():
    window = clustviz.show(block=False)
    window.resize(1366, 768)
    times = dict(_moves(window))
    window.close()
    yield Row("Move to a lesson's stop, median", statistics.median(times.values()))
    for name in sorted(times, key=times.get)[:-4:-1]:
        yield Row(f"Move to {name}", times[name])

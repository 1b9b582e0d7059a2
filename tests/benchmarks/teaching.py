"""Each shipped lesson, opened and followed to its end: from the click to the painted run."""

import statistics

from tests.benchmarks.harness import Row
from tests.benchmarks.painting import opened, slowest, waited


def rows():
    from clustviz.lessons.reader import shipped

    window = opened(None, "kmeans")
    course, openings, moves = window.course, [], []
    for path in shipped():
        openings.append(waited(f"Open the lesson `{path.stem}`", window, course.open, path))
        for stop in range(2, len(course.lesson.stops) + 1):
            moves.append(waited(f"Move to stop {stop} of `{path.stem}`", window, course.move, 1))
    window.close()
    for title, timings in (("Open a lesson", openings), ("Move to a stop", moves)):
        waits = [wait for wait, _ in timings]
        yield Row(f"{title}, median of {len(waits)}", statistics.median(w.ours for w in waits))
        yield from slowest(waits)
    yield from slowest(pause for _, pause in openings + moves)

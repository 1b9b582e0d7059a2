"""Each shipped lesson, opened and followed to its end: from the click to the painted run."""

from tests.benchmarks.harness import Row
from tests.benchmarks.painting import opened, waited


def rows():
    from clustviz.lessons.reader import shipped

    window = opened(None, "kmeans")
    course, pauses = window.course, []
    for path in shipped():
        opening = waited(f"Open the lesson `{path.stem}`", window, course.open, path)
        moving = f"Slowest move to a stop of `{path.stem}`"
        moves = [waited(moving, window, course.move, 1) for _ in course.lesson.stops[1:]]
        pauses += [pause.ours for _, pause in (opening, *moves)]
        yield opening[0]
        yield max((wait for wait, _ in moves), key=lambda row: row.ours)
    yield Row("Longest pause in any lesson", max(pauses))
    window.close()

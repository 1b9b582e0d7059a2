"""Every page on top in turn: opening it, a step to the painted frame, and the pauses meanwhile."""

import numpy as np

from clustviz.data.table import Column, Role, Table
from tests.benchmarks.harness import Row, blobs
from tests.benchmarks.painting import RUNS, opened, settle, slowest, typical

_FEW, _MANY = 30, 100_000
_LARGE_RUNS = "kmeans", "agglomerative", "pca"


def _turning(count, algorithm, settings, seen):
    """The pages that no earlier algorithm had, and its own Working page."""
    from clustviz.ui.panels.chart_tabs import all_pages

    table = Table.of_points(blobs(count, 4))
    classes = Column("class", np.arange(count) % 5, role=Role.LABEL)
    window = opened(Table((*table.columns, classes), same_units=True), algorithm, **settings)
    workspace, player = window.workspace, window.workspace.player
    last = len(player.step_ends) - 1
    positions = dict.fromkeys(np.linspace(last // 2, last, 5, dtype=int).tolist())
    for page in all_pages():
        player.seek(-1)
        if page.applies(workspace.state) and (page not in seen or page.name == "working"):
            seen.add(page)
            pauses = [settle(window, workspace.show_page, page.name)]
            pauses += [settle(window, player.go_to, at) for at in list(positions)[:2]]
            where = f"the page `{page.name}` on top, {algorithm}, {count:,} points"
            step = typical(player.go_to, positions)
            yield Row(f"Step with {where}", step), Row(f"Longest pause with {where}", max(pauses))
    window.close()


def rows():
    small = {name: {} for name, *_ in RUNS}
    large = {name: settings for name, settings, _ in RUNS if name in _LARGE_RUNS}
    for count, runs in ((_FEW, small), (_MANY, large)):
        seen = set()
        timings = [pair for run in runs.items() for pair in _turning(count, *run, seen)]
        steps, pauses = zip(*timings, strict=True)
        median = float(np.median([step.ours for step in steps]))
        yield Row(f"Step with a page on top, median of {len(steps)}, {count:,} points", median)
        yield from slowest(steps) + slowest(pauses)

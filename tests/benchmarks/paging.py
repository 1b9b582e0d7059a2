"""A step with each chart page on top: to the painted frame, and the pauses while it catches up."""

import numpy as np

from clustviz.data.table import Column, Role, Table
from tests.benchmarks.harness import Row, blobs
from tests.benchmarks.painting import opened, settle, typical

_KMEANS = {"n_clusters": 20, "n_init": 1, "max_iter": 40}
_CLUSTERING_PAGES = "sweep silhouette profiles classes pair measures distance-matrix table"


def _turning(count, algorithm, width, settings, pages):
    from clustviz.ui.panels.chart_tabs import all_pages

    table = Table.of_points(blobs(count, width))
    classes = Column("class", np.arange(count) % 5, role=Role.LABEL)
    window = opened(Table((*table.columns, classes), same_units=True), algorithm, **settings)
    workspace, player = window.workspace, window.workspace.player
    positions = np.linspace(
        len(player.step_ends) // 2, len(player.step_ends) - 1, 8, dtype=int
    ).tolist()
    for page in pages:
        player.seek(-1)
        pause = settle(window, workspace.show_page, page)
        pause = max(pause, *(settle(window, player.go_to, position) for position in positions[:3]))
        assert next(p for p in all_pages() if p.name == page).applies(workspace.state), page
        where = f"the page `{page}` on top, {count:,} points"
        yield Row(f"Step with {where}", typical(player.go_to, dict.fromkeys(positions)))
        yield Row(f"Longest pause with {where}", pause)
    window.close()


def rows():
    for count in (300, 100_000):
        yield from _turning(count, "kmeans", 2, _KMEANS, _CLUSTERING_PAGES.split())
        yield from _turning(count, "pca", 8, {}, ["loadings", "rebuild", "covariance"])

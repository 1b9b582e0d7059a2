import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.stats import zscore

from clustviz.data.samples import sample
from clustviz.ui.export.pictures import render
from tests.benchmarks.harness import blobs
from tests.ui.test_trees import scroll

SHOPS = pd.DataFrame(
    {"shop": list("abcde"), "sales": [10, 9000, 12, 12669, 11], "staff": [9, 1.5, 8, 2.5, 7]}
)


def finished(open_app, *arguments, **settings):
    app = open_app(*arguments, **settings)
    app.key("End")
    return app, app.page("heat-map")


def middle(chart, row, column):
    return chart.view.to_places(chart.grid.cell(row, column).center().toTuple())


def colour_of(chart, row, column):
    corner = chart.grid.cell(row, column).topLeft().toPoint()
    return QColor(chart.viewport().grab().toImage().pixel(corner.x() + 5, corner.y() + 5))


def test_clusters_stand_together_and_a_cell_gives_its_value_in_original_units(open_app):
    app, page = finished(open_app, SHOPS, "kmeans", n_clusters=2, transform="log")
    chart = page.map
    assert np.all(np.diff(app.state.labels[chart.down]) >= 0)
    row, z = chart.down.tolist().index(3), zscore(np.log(SHOPS["sales"]))[3]
    high, low = colour_of(chart, row, 0), colour_of(chart, row, 1)
    assert high.red() > high.blue() and low.blue() > low.red()
    assert app.hover(middle(chart, row, 0), chart).splitlines() == [
        "d, sales: 12669",
        f"{z:+.2f} standard deviations from the column's mean",
        f"Cluster {app.state.labels[3]}",
    ]
    app.click(middle(chart, row, 0), chart)
    assert app.workspace.selection.rows.tolist() == [3]
    chart.setFocus()
    app.key("Ctrl+C")
    lines = QApplication.clipboard().text().splitlines()
    assert lines[0] == "\tCluster\tsales\tstaff"
    assert lines[1 + row] == f"d\t{app.state.labels[3]}\t12669\t2.5"


def test_both_trees_are_scipys_and_the_order_undoes(open_app):
    app, page = finished(open_app, sample("wine"), "kmeans")
    app.press(page.by_cluster)
    scores, trees = zscore(app.state.run.space.prepared.points), page.map.trees
    for tree, points in ((trees.down, scores), (trees.across, scores.T)):
        np.testing.assert_allclose(cophenet(tree.linkage), cophenet(linkage(points, "ward")))
    assert page.map.across.tolist() == trees.across.layout.order.tolist()
    app.key("Ctrl+Z")
    assert page.by_cluster.isChecked() and page.map.across.tolist() == list(range(13))


def test_a_hierarchy_is_shown_with_its_own_tree_and_exported_with_every_name(open_app, tmp_path):
    app, page = finished(open_app, sample("usarrests"), "agglomerative", linkage="single")
    assert page.map.down.tolist() == app.state.detail.tree.layout.order.tolist()
    path = tmp_path / "map.svg"
    render(app.workspace.snapshot(), path, None, None, chart=False, dark=False, view="heat-map")
    assert all(name in path.read_text("utf-8") for name in app.table.columns[0].levels)


def test_a_large_table_zooms_down_to_single_rows_and_says_when_it_samples(open_app):
    app, page = finished(open_app, blobs(30_000, 8), "kmeans", n_init=1)
    chart = page.map
    assert len(chart.down) == 30_000 and chart.grid.rows <= chart.height()
    chart.setFocus()
    app.key("Ctrl+C")
    assert app.problem == "At most 200,000 cells can be copied. Zoom in first."
    scroll(app, chart, (4, 15_000), 40)
    assert chart.grid.rows == 8
    app.press(page.fit)
    app.press(page.by_cluster)
    assert "A random sample of 3,000 of the 30,000 is shown." in page.note.text()


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        ([1.0, 2, 7], {}),
        ([[1, 5], [1, 5], [1, 5]], {}),
        (blobs(9, 4), {"cluster": "columns"}),
        (blobs(9, 4), {"reduce": 2}),
        (SHOPS.assign(kind=[*"xyzx", None], staff=[1, None, 3, 4, 5]), {"metric": "gower"}),
    ],
    ids=["one column", "constant", "columns", "reduced", "mixed"],
)
def test_odd_tables_are_drawn_in_either_order(open_app, data, settings):
    app, page = finished(
        open_app, data, "agglomerative", linkage="average", n_clusters=2, **settings
    )
    for _ in range(2):
        assert "nan" not in app.hover(middle(page.map, 1, 0), page.map)
        app.press(page.by_cluster)
    assert app.problem is None

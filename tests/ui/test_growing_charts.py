"""Charts show the run so far, copy as cells, and take the clusters' names."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from clustviz.data.samples import sample
from clustviz.ui.export.pictures import render


def copied(app, widget):
    widget.setFocus()
    app.key("Ctrl+C")
    return [line.split("\t") for line in QApplication.clipboard().text().splitlines()[1:]]


def test_a_cost_chart_holds_only_the_steps_so_far(open_app):
    app = open_app(sample("iris"), "kmeans")
    app.key("End")
    page = app.page("cost")
    whole = copied(app, page.cost)
    assert float(whole[-1][1]) == pytest.approx(app.state.run.outcome.fields["inertia"])
    app.workspace.player.seek(int(app.state.run.timeline.frames_of("assign")[1]))
    app.settle()
    assert copied(app, page.cost) == whole[:3] != whole
    assert not page.starts.isVisible()


def test_all_measures_copy_as_cells(open_app):
    app = open_app([[0, 0], [3, 4], [1, 7]], "kmedoids", n_clusters=2, scale="none")
    lines = {name: d for name, d, _ in copied(app, app.page("measures").text)}
    assert (lines["Euclidean"], lines["Manhattan"]) == ("5", "7")


@pytest.mark.parametrize(
    ("algorithm", "page"),
    [("agglomerative", "dendrogram"), ("hdbscan", "condensed"), ("kmeans", "heat-map")],
)
def test_a_clusters_name_reaches_the_chart(open_app, tmp_path, algorithm, page):
    app = open_app(sample("faithful"), algorithm)
    app.key("End")
    scene, prepared = app.workspace.scene, app.state.run.space.prepared
    names = scene.names.renamed(prepared, app.state.labels, {0: "Long", 1: "Short"})
    snapshot = replace(app.workspace.snapshot(), scene=replace(scene, names=names))
    render(snapshot, path := tmp_path / "chart.svg", None, None, chart=False, dark=False, view=page)
    assert "Long" in path.read_text("utf-8") and "Short" in path.read_text("utf-8")

"""Each kind of data with other methods, views and outputs: it works, or it says why not."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.cli import main
from clustviz.core.errors import InputError
from clustviz.scene.run import Run
from clustviz.scene.snapshot import Layout, Snapshot
from clustviz.scene.storage import read_scene, write_scene
from clustviz.ui.canvas.axes_chooser import AxesChooser
from clustviz.ui.canvas.layers.colouring import style_points
from clustviz.ui.panels.chart_tabs import all_pages
from tests.ui.kinds_of_data import KINDS, OWN_ALGORITHM, scene_of
from tests.ui.test_cluster_names import name, shown
from tests.ui.test_handouts import finish

QUICK = {
    "tsne": {"perplexity": 2, "max_iter": 260},
    "autoencoder": {"n_components": 1, "epochs": 3},
    "spectral": {"n_neighbors": 3},
}
AXES = None, (1, 2), (1, 2, 3), "tsne"


def show(app, scene, **place):
    app.workspace.restore(Snapshot(scene, (-1, -1), **place))
    app.settle()


@pytest.fixture
def own(tmp_path):
    """The file of an algorithm that leaves a trace when it runs."""
    (path := tmp_path / "own.py").write_text(OWN_ALGORITHM + "open(__file__ + '.ran', 'w').close()")
    return path


def test_every_method_takes_every_kind_of_data_or_says_why_not(tmp_path):
    refused = {}
    for kind in KINDS:
        opened = scene_of(kind)
        for method in ALGORITHMS:
            scene = opened.changed(algorithm=method, **QUICK.get(method, {}))
            try:
                outcome = Run(scene.table, scene.setup).compute()
            except InputError:
                refused.setdefault(kind, set()).add(method)
                continue
            write_scene(path := tmp_path / "again.clustviz", Snapshot(scene))
            saved = read_scene(path).scene
            again = Run(saved.table, saved.setup).compute()
            np.testing.assert_equal(again.labels, outcome.labels)
            np.testing.assert_equal(dict(again.coordinates), dict(outcome.coordinates))
    means = {"kmeans", "gmm", "autoencoder"}
    assert refused == {
        "distances": means | {"pca"},
        "correlations": means,
        "mixed": {"kmeans", "agglomerative"},
        "empty": set(ALGORITHMS),
    }


def test_every_kind_of_data_in_compare_with_each_view_and_page_in_turn(app):
    seen = set()
    for turn, kind in enumerate(KINDS):
        scene = scene_of(kind)
        panes = (
            scene.setup.changed("kmedoids"),
            scene.setup.changed("agglomerative", linkage="single"),
        )
        colour_by = scene.table.columns[-1].name if turn % 3 else None
        scene = replace(scene, panes=panes, active=turn % 2, colour_by=colour_by)
        show(app, replace(scene, axes=AXES[turn % 4]), layout=list(Layout)[turn % 3])
        assert (app.state.frame is None) == (kind == "empty"), app.problem
        pages = [page for page in all_pages() if app.state.frame and page.applies(app.state)]
        for page in [page for page in pages if page not in seen][:3]:
            seen.add(page)
            app.page(page.name)
            assert (app.window.chart_tabs.page, app.problem) == (page, None)
    assert {"working", "table", "stability", "photo", "pictures"} <= {page.name for page in seen}


def test_a_matrix_in_compare(app):
    show(app, scene_of("distances").changed(n_clusters=2))
    app.trigger("compare")
    app.choose("algorithm", "kmedoids")
    for player in app.workspace.players:
        a, b, *others = player.state.labels
        assert a == b and a not in others
    assert app.problem is None


def test_a_row_that_is_left_out_is_named_in_a_solution_and_takes_no_part(tmp_path):
    points = {"name": list("ABCDZ"), "x": [0, 1, 8, 9, 777], "y": [0, 1, 8, 9, 777]}
    result = clustviz.run(points, "kmeans", init="A,D", scale="none", exclude="Z")
    result.solution(path := tmp_path / "working.md")
    text = path.read_text("utf-8")
    assert "777" not in text and "| C, D |" in text
    assert any("left out" in line and "Z" in line for line in text.splitlines())


def test_3d_in_a_lesson(app, tmp_path, monkeypatch):
    path = tmp_path / "week.toml"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
    show(app, replace(scene_of("left out"), axes=("age", "price", "stock"), colour_by="weight"))
    app.key("Ctrl+Left", "Ctrl+Up")
    places, draft = app.canvas.context.projection.positions, app.window.services.building.draft
    draft.add_view()
    draft.save()
    app.settle()
    app.trigger("moons")
    app.window.files.open(path)
    app.settle()
    assert app.canvas.context.projection.box and app.workspace.scene.colour_by == "weight"
    np.testing.assert_allclose(app.canvas.context.projection.positions, places)


def test_a_users_algorithm_in_a_report_and_its_scene_never_runs_it(app, own, monkeypatch, capsys):
    scene, out, trace = own.with_suffix(".clustviz"), own.with_suffix(".md"), Path(f"{own}.ran")
    result = clustviz.run(scene_of("left out").table, own)
    result.report(out)
    assert "the user's own code, own.py" in out.read_text("utf-8")
    result.save(scene)
    trace.unlink()
    out.unlink()

    monkeypatch.chdir(own.parent)  # where the name in the scene would find the file
    for command in (
        ["render", scene, own.with_suffix(".png")],
        ["render", scene, own.with_suffix(".png"), "--view", "stability"],
        ["run", scene, "--report", out],
        ["run", scene, "--solution", out],
    ):
        assert main(list(map(str, command))) == 2
        assert "never runs code" in capsys.readouterr().err
    assert main(["stability", str(scene), "kmeans"]) == 2

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(out), ""))
    stops = f'data = {{ file = "{scene.name}" }}', f'algorithm = "{own.name}"'
    lesson = own.with_suffix(".toml")
    for stop in (None, *stops):
        lesson.write_text(f'title = "T"\n[[stop]]\ntext = "Look."\n{stop}\n')
        app.window.files.open(lesson if stop else scene)
        app.settle()
        assert "own.py" in app.problem
        app.page("stability")
        for command in ("finish", "compare", "script", "copy", "solution"):
            app.action(command).trigger()
            finish(app)
    assert not trace.exists() and not out.exists()


def test_colours_and_new_rows_follow_a_renamed_column(app):
    scene = scene_of("transformed")
    show(app, replace(scene, colour_by="price", new_rows=scene.table))
    app.page("table").view.edits.rename(2, "cost")
    app.settle()
    assert app.workspace.scene.colour_by == "cost"
    assert app.workspace.new_rows.prediction.labels.tolist() == app.state.labels.tolist()


def test_names_of_clustered_columns_stay_on_them_when_one_is_deleted(app):
    show(app, scene_of("columns").changed(algorithm="agglomerative", n_clusters=3))
    name(app, {0: "a", 1: "b", 2: "c"})
    before = shown(app)
    app.page("table").view.edits.delete_column(1)  # the rows' names, which are in no cluster
    app.settle()
    assert shown(app) == before


def test_deleting_a_point_of_a_matrix_keeps_the_other_distances(app):
    show(app, scene_of("distances"))
    app.workspace.selection.set_rows([1])
    app.trigger("delete")
    assert app.state.run.space.distances(0).tolist() == [0, 6, 10, 9]


def test_a_matrix_takes_no_new_rows_whatever_the_method(app):
    show(app, scene_of("correlations").changed(algorithm="pca"))
    QApplication.clipboard().setText("a\tb\tc\td\n1\t2\t3\t4\n")
    app.window.services.new_rows.paste()
    app.settle()
    assert "matrix" in app.problem


def test_the_empty_half_of_a_matrix_is_never_called_missing(app):
    show(app, replace(scene_of("distances"), colour_by="E"), page="columns")
    points, legend = style_points(app.canvas.context, app.canvas.overlay)
    assert len(set(points.colours.tolist())) == 5
    assert "Missing value" not in [str(entry.name) for entry in legend]
    assert app.window.chart_tabs.page.name == "table"


def test_components_can_be_left_after_only_two_columns_remain(app):
    show(app, replace(scene_of("bad cell"), axes=(1, 2)))
    assert app.window.findChild(AxesChooser).isVisible()


def test_components_are_not_offered_if_there_are_too_few_rows_for_the_axes(app):
    scene = scene_of("transformed")
    table = scene.table.without_rows(np.arange(1, len(scene.table)))
    show(app, replace(scene.changed(n_clusters=1), table=table, axes=("price", "age")))
    box = app.window.findChild(AxesChooser).boxes[1]
    assert [box.itemText(n) for n in range(box.count())] == ["price", "weight", "age", "stock"]


def test_a_view_that_a_transform_cannot_reach_gives_way_to_all_the_points(app):
    show(app, replace(scene_of("transformed"), axes=("stock", "age")))
    app.workspace.look_at(((-9.0, 0.0), (20.0, 5.0)))  # the square root of stock is taken
    app.settle()
    places, view = app.canvas.context.projection.positions, app.canvas.view
    assert ((view.low < places) & (places < view.high)).all()

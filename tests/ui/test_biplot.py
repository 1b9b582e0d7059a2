"""The biplot, the ring that turns the data, and the two kinds of residual."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from clustviz.data.generators import generate
from clustviz.data.samples import sample
from clustviz.ui.canvas.layers import biplot
from clustviz.ui.canvas.layers.marks import draw_arrow
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.views.pca.lines import centre_of


def legend(app):
    return " | ".join(str(entry.name) for entry in app.canvas._legend)


def rest(app):
    app.canvas.hold_glide(1)
    app.settle()


def drawn_arrows(app, monkeypatch):
    found = []

    def note(sketch, tail, tip, *look):
        found.append((tail, tip))
        draw_arrow(sketch, tail, tip, *look)

    monkeypatch.setattr(biplot, "draw_arrow", note)
    app.canvas.hold_glide(1)
    app.canvas.viewport().grab()
    return np.array(found)


@pytest.mark.parametrize(
    ("algorithm", "settings", "axes"),
    [
        ("pca", {}, (1, 2)),
        ("pca", {}, (3, 1)),
        ("kmeans", {}, (2, 3)),
        ("kmeans", {"reduce": 3}, None),
    ],
)
def test_an_arrow_is_its_columns_correlation_with_each_axis_times_the_stated_factor(
    open_app, monkeypatch, algorithm, settings, axes
):
    app = open_app(sample("usarrests"), algorithm, scale="zscore-sample", **settings)
    app.workspace.propose(replace(app.workspace.scene, axes=axes))
    app.key("End")
    if algorithm == "kmeans":
        app.press(app.widget("biplot"))
        assert len(set(app.canvas.points.colours)) == 3
    rest(app)
    factor = float(legend(app).partition("loading × σ × ")[2].split()[0])
    pixels = drawn_arrows(app, monkeypatch)
    lengths = (pixels[:, 1] - pixels[:, 0]) / app.canvas.view.scale / factor
    columns = [column.values for column in app.table.features]
    expected = np.corrcoef(columns, app.state.projection.positions.T)[:4, 4:]
    np.testing.assert_allclose(lengths, expected[np.argsort(-np.hypot(*expected.T))], atol=1e-9)


def test_no_arrow_crosses_a_name(open_app, monkeypatch):
    app = open_app(sample("usarrests"), "pca")
    app.key("End")
    areas, draw = {}, QPainter.drawText

    def note(painter, *arguments):
        if isinstance(arguments[0], QRectF):
            areas[arguments[-1]] = arguments[0].adjusted(3, 3, -3, -3)
        draw(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", note)
    dots = np.concatenate([np.linspace(*ends, 100) for ends in drawn_arrows(app, monkeypatch)])
    names = ["Murder", "Assault", "UrbanPop", "Rape"]
    names += [name for name in app.table.columns[0].levels if name in areas]
    assert [name for name in names if any(areas[name].contains(*dot) for dot in dots)] == []


def test_the_ring_turns_the_data_and_its_components_and_undoes_as_one(open_app):
    app = open_app(generate("ellipse"), "pca")
    app.key("End")
    app.press(app.widget("ring"))
    rest(app)
    table, before, view = app.table, app.state.detail.analysis.axes, app.canvas.view
    centre, radius = centre_of(app.canvas.context), 0.44 * (view.high - view.low).min()
    app.drag(np.add(centre, [radius, 0]), np.add(centre, [0.6 * radius, 0.8 * radius]))
    after = app.state.detail.analysis.axes
    turned = before.components[0] @ [[0.6, 0.8], [-0.8, 0.6]]
    assert abs(after.components[0] @ turned) == pytest.approx(1)
    np.testing.assert_allclose(after.variances, before.variances)
    app.key("Ctrl+Z")
    assert app.table is table


def test_the_ring_leaves_a_loaded_table_alone_and_says_why(open_app):
    app = open_app(sample("faithful"), "pca", scale="none")
    app.press(app.widget("ring"))
    table, view = app.table, app.canvas.view
    centre, radius = centre_of(app.canvas.context), 0.44 * (view.high - view.low).min()
    app.drag(np.add(centre, [radius, 0]), np.add(centre, [0, radius]))
    assert app.table is table and "click the padlock" in legend(app)


def test_residuals_come_one_kind_at_a_time_with_both_lines_errors(open_app, monkeypatch):
    app = open_app(generate("ellipse", count=60), "pca")
    app.key("End")
    app.press(app.widget("least_squares"))
    x, y = (app.state.run.space.points - app.state.detail.analysis.axes.mean).T
    first, fitted = app.state.detail.analysis.axes.components[0], np.polyfit(x, y, 1)[0]
    slopes, kinds = np.array([first[1] / first[0], fitted]), []
    vertical = ((y - slopes[:, None] * x) ** 2).sum(axis=1) / 59

    def note(sketch, starts, ends, *look, **more):
        if np.shape(starts) == (60, 2):
            kinds.append(np.subtract(ends, starts))

    monkeypatch.setattr(Sketch, "lines", note)
    for name, errors, across in (
        ("Perpendicular", vertical / (1 + slopes**2), first),
        ("Vertical", vertical, [1, 0]),
    ):
        rest(app)
        kinds.clear()
        app.canvas.viewport().grab()
        (residuals,) = kinds
        np.testing.assert_allclose(residuals @ across, 0, atol=1e-9)
        assert f"{name} error: PC1 {errors[0]:.4g}, least squares {errors[1]:.4g}" in legend(app)
        app.press(app.widget("vertical"))


@pytest.mark.parametrize("name", ["usarrests", "iris"])
def test_the_names_of_components_and_columns_cover_no_point(open_app, monkeypatch, name):
    app, written = open_app(sample(name), "pca"), {}
    app.key("End")
    rest(app)
    write = QPainter.drawText

    def note(painter, *arguments):
        written[arguments[-1]] = arguments[0]
        write(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", note)
    app.canvas.viewport().grab()
    pixels = app.canvas.view.to_pixels(app.canvas.points.places).tolist()
    for text in ("PC1", "PC2", *app.state.run.space.prepared.names):
        assert not any(written[text].contains(x, y) for x, y in pixels), text

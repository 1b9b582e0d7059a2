import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from clustviz.data.generators import generate
from clustviz.data.samples import sample
from clustviz.ui.kit.theme import theme


def go(app, phase, ordinal=0):
    app.workspace.player.seek(int(app.state.run.timeline.frames_of(phase)[ordinal]))
    app.qtbot.waitUntil(lambda: app.canvas.context.glide == 1)
    app.settle()


def colour_at(app, place):
    pixel = app.canvas.view.to_pixels(place).astype(int).tolist()
    return app.canvas.viewport().grab().toImage().pixelColor(*pixel)


def legend(app):
    return [str(entry.name) for entry in app.canvas.overlay.legend(app.canvas.context)]


@pytest.fixture
def ellipse(open_app):
    return open_app(generate("ellipse", count=60), "pca")


def test_the_red_axis_follows_a_dragged_point(ellipse):
    app = ellipse
    app.key("End", "V")
    before = app.state.detail.analysis.axes.components[0]
    places = app.canvas.points.places
    app.drag(places[places[:, 0].argmax()], [3.5, -3])
    axes = app.state.detail.analysis.axes
    assert app.state.is_last
    assert abs(axes.components[0] @ before) < 0.999
    along = axes.mean + axes.components[0] * 1.5 * axes.variances[0] ** 0.5
    assert colour_at(app, along) == QColor(theme().red)


def test_a_label_keeps_its_end_when_the_sign_convention_turns_the_axis(open_app):
    app = open_app([[-2, 1.9], [2, -1.9], [0.2, 0.2], [-0.2, -0.2]], "pca")
    app.key("End", "V")
    signed, end = app.state.run.outcome.fields["components"][0], app.canvas.overlay.labelled_ends[0]
    app.drag([2, -1.9], [1.4, -2.2])
    assert app.state.run.outcome.fields["components"][0] @ signed < -0.9
    assert app.canvas.overlay.labelled_ends[0] @ end > 0


def test_points_slide_onto_the_line_at_right_angles_and_back(ellipse):
    app, places = ellipse, ellipse.canvas.points.places
    app.press(app.widget("turn"))
    go(app, "reconstruct")
    axes, slid = app.state.detail.analysis.axes, app.canvas.points.places
    np.testing.assert_allclose((slid - axes.mean) @ axes.components[1], 0, atol=1e-9)
    np.testing.assert_allclose((slid - places) @ axes.components[0], 0, atol=1e-9)
    assert "Distance from its reconstruction" in app.hover(slid[slid[:, 0].argmax()])
    go(app, "reconstruct", 1)
    np.testing.assert_array_equal(app.canvas.points.places, places)


def test_the_trial_axis_keeps_most_when_turned_onto_pc1(ellipse):
    app = ellipse
    app.press(app.widget("trial"))
    trial, axes = app.canvas.overlay.trial, app.state.detail.analysis.axes
    for direction, variance in zip(axes.components, axes.variances, strict=True):
        app.drag(trial.handles(app.canvas.context, app.canvas.view)[0], axes.mean + direction * 2)
        assert trial.variance_kept(app.canvas.context) == pytest.approx(variance)
    assert len(app.table) == 60


def test_the_least_squares_slope_is_in_the_original_units(open_app):
    app = open_app(sample("faithful"), "pca")
    app.press(app.widget("least_squares"))
    slope = np.polyfit(app.table["eruptions"].values, app.table["waiting"].values, 1)[0]
    assert legend(app) == [f"Least squares: slope {slope:.4g}"]


def test_the_scree_line_and_bars_choose_the_count_and_one_click_clusters_on_it(open_app):
    app = open_app(sample("wine"), "pca")
    app.key("End")
    page = app.page("scree")
    assert page.cluster.text() == "Cluster on the first 10 components"
    app.drag([3, 0.95], [3, 0.8], page.chart)
    assert (app.values["n_components"], app.state.run.outcome.fields["n_components"]) == (0.8, 5)
    app.click([2, 0.1], page.chart)
    assert app.state.run.outcome.fields["scores"].shape == (178, 2)
    app.press(page.cluster)
    assert app.state.run.setup.algorithm_name == "kmeans"
    assert app.state.projection.space.points.shape == (178, 2)


def test_a_share_can_be_typed(open_app):
    app = open_app(sample("iris"), "pca")
    app.type("n_components", 0.9)
    assert app.state.run.outcome.fields["n_components"] == 2


@pytest.mark.parametrize(
    ("page", "expected"),
    [("covariance", "Murder, Murder: 1.02041"), ("loadings", "Murder, PC1: 0.535899")],
)
def test_a_cell_gives_its_number(open_app, page, expected):
    app = open_app(sample("usarrests"), "pca")
    app.key("End")
    chart = app.page(page)
    corner = chart.view.to_places(chart.grid.cell(0, 0).center().toTuple())
    assert app.hover(corner, chart) == expected


def test_no_two_names_of_a_biplot_overlap(open_app, monkeypatch):
    app = open_app(sample("usarrests"), "pca")
    app.key("End")
    app.canvas.hold_glide(1)
    areas, draw = {}, QPainter.drawText

    def note(painter, *arguments):
        if isinstance(arguments[0], QRectF):
            areas[arguments[-1]] = arguments[0].adjusted(1, 1, -1, -1)
        draw(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", note)
    app.canvas.viewport().grab()
    columns = ["Murder", "Assault", "UrbanPop", "Rape", "PC1", "PC2"]
    states = [name for name in sample("usarrests").columns[0].levels if name in areas]
    assert len(states) > 25
    assert [(c, s) for c in columns for s in states if areas[c].intersects(areas[s])] == []


def test_the_trial_axis_stays_turned_in_another_theme(open_app):
    app = open_app(generate("ellipse"), "pca")
    app.press(app.widget("trial"))
    unturned = app.canvas.overlay.trial.direction.tolist()
    app.drag(app.canvas.overlay.trial.handles(app.canvas.context, app.canvas.view)[0], (0, 3))
    turned = app.canvas.overlay.trial.direction.tolist()
    app.trigger("dark")
    assert app.canvas.overlay.trial.direction.tolist() == turned != unturned


def test_a_picked_digit_is_rebuilt_better_from_more_components(open_app):
    app = open_app(sample("digits"), "pca")
    app.key("End")
    page, misses = app.page("rebuild"), []
    app.workspace.selection.set_rows([41])
    for count in (2, 20, 64):
        app.click([count, 100], page.errors)
        (row, original, *_), (title, rebuilt, *_), _ = page.pictures.tiles()
        assert (str(row), str(title)) == ("Row 42", f"{count} components")
        misses.append(np.abs((original & 255).astype(int) - (rebuilt & 255)).mean())
    assert page.pictures.isVisible()
    assert misses[0] > misses[1] > 1 > misses[2]


@pytest.mark.parametrize(
    ("points", "settings"),
    [
        ([1.0, 2, 4], {}),
        ([[1, 0], [1, 2], [1, 5]], {}),
        (np.outer([0, 1, 3, 4], [1, 2, 3]), {}),
        (np.random.default_rng(0).normal(size=(4, 200)), {}),
        (np.random.default_rng(0).normal(size=(9, 4)), {"cluster": "columns"}),
        (np.random.default_rng(0).normal(size=(9, 4)), {"reduce": 2}),
    ],
    ids=["one column", "upright", "a line", "wide", "columns", "reduced"],
)
def test_odd_data_is_drawn_at_every_step(open_app, points, settings):
    app = open_app(points, "pca", **settings)
    app.workspace.propose(
        app.workspace.scene.switched("trial", True).switched("least_squares", True)
    )
    while not app.state.is_last:
        app.key("Right")
    for page in ("scree", "loadings", "rebuild", "covariance"):
        assert app.page(page).isVisible()
    assert app.problem is None
    assert "error E is 0" in app.sentence


@pytest.mark.parametrize(("scale", "diagonal"), [("zscore", 50 / 49), ("zscore-sample", 1)])
def test_the_note_on_covariances_agrees_with_their_diagonal(open_app, scale, diagonal):
    app = open_app(sample("usarrests"), "pca", scale=scale)
    app.key("End")
    matrix = app.page("covariance").matrix()
    assert matrix.values.diagonal() == pytest.approx(diagonal)
    assert ("the diagonal is n / (n − 1)" in str(matrix.note)) == (diagonal != 1)

import re

import numpy as np
import pytest
from PySide6.QtGui import QColor

from clustviz.data.generators import generate
from clustviz.data.samples import sample
from clustviz.ui.canvas.layers.ellipses import ellipses
from clustviz.ui.views.gmm import overlay


@pytest.fixture
def app(open_app):
    return open_app(generate("ellipse", count=80), "gmm", n_components=2, max_iter=12)


def most_shared(app):
    shares = app.state.run.outcome.fields["responsibilities"]
    point = shares.min(axis=1).argmax()
    return point, shares[point]


def test_e_recolours_and_m_does_not(app):
    colours, names = [], []
    for _ in range(4):
        names.append(app.action("step").text())
        app.trigger("step")
        colours.append(app.canvas.points.colours.tolist())
    assert [name[-3:] for name in names[1:]] == ["(E)", "(M)", "(E)"]
    assert colours[0] != colours[1] == colours[2] != colours[3]


def test_a_shared_point_has_a_mixed_colour_and_its_values_on_hover(app):
    app.key("End")
    (point, shares), palette = most_shared(app), app.canvas.context.palette
    expected = shares @ [palette.colour(k).getRgb() for k in (0, 1)]
    shown = QColor.fromRgba(int(app.canvas.points.colours[point])).getRgb()
    np.testing.assert_allclose(shown, expected, atol=0.51)
    told = dict(re.findall(r"Gaussian (\d): (.+)", app.hover(app.canvas.points.places[point])))
    np.testing.assert_allclose([float(told[k]) for k in "01"], shares, rtol=1e-5)
    app.press(app.widget("blending"))
    assert len(set(app.canvas.points.colours)) == 2


def test_too_many_points_to_blend_are_plain_and_the_legend_says_so(app, monkeypatch):
    monkeypatch.setattr(overlay, "_BLENDING_WORK", 10)
    app.key("End")
    assert len(set(app.canvas.points.colours)) == 2
    assert (
        str(app.canvas.overlay.legend(app.canvas.context)[0].name)
        == "Too many points to blend colours"
    )


def test_an_ellipse_is_one_standard_deviation_out_all_round():
    covariance = np.array([[3.0, -1.2], [-1.2, 0.9]])
    outline = ellipses(covariance)
    np.testing.assert_allclose((outline @ np.linalg.inv(covariance) * outline).sum(axis=1), 1)


def test_the_density_map_shades_where_the_mixture_is(open_app):
    app = open_app(sample("faithful"), "gmm", n_components=2)
    app.key("End")
    app.qtbot.waitUntil(lambda: app.canvas.context.glide == 1)
    places = app.state.projection.from_units(np.array([[4.3, 80], [2, 90]]))

    def lightness():
        image = app.canvas.viewport().grab().toImage()
        patches = [image.copy(x - 30, y - 30, 60, 60) for x, y in pixels]
        return np.array([np.frombuffer(p.constBits(), np.uint8).mean() for p in patches])

    pixels = app.canvas.view.to_pixels(places).astype(int).tolist()
    plain = lightness()
    app.press(app.widget("density"))
    dense, empty = np.abs(plain - lightness())
    assert dense > 10 > 1 > empty


def test_a_click_on_the_likelihood_chart_goes_to_that_m_step(app):
    app.key("End")
    chart = app.page("likelihood")
    app.click([5, chart.view.low[1] * 0.5 + chart.view.high[1] * 0.5], chart)
    assert app.sentence.startswith("M step 5:")


@pytest.mark.parametrize(
    ("data", "kind"),
    [([0.0, 0, 0, 5, 6, 7, 8], "full"), (np.outer(range(9), [1, 2]), "tied"), ("iris", "diag")],
    ids=["collapsed", "a line", "four columns"],
)
def test_odd_data_is_drawn(open_app, data, kind):
    data = sample(data) if isinstance(data, str) else data
    app = open_app(data, "gmm", n_components=2, covariance_type=kind)
    app.workspace.propose(app.workspace.scene.switched("density", True))
    app.key("Right", "Right", "Right", "End")
    assert app.sentence.startswith("Converged")
    assert app.widget("density").isEnabled() == (kind != "diag")

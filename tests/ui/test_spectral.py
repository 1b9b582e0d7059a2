"""Spectral clustering in the window."""

import numpy as np
import pytest
from sklearn.datasets import make_moons

MOONS = make_moons(200, noise=0.08, random_state=0)[0]


@pytest.fixture
def app(open_app):
    return open_app(MOONS, "spectral", n_clusters=2, scale="none")


def test_the_points_go_to_their_eigenvector_coordinates_and_come_back(app):
    embedding = app.state.run.outcome.fields["embedding"]
    app.key("Right")
    assert "Links: " in app.hover(MOONS[0])
    app.key("Right", "Right")
    app.canvas.hold_glide(1)
    np.testing.assert_array_equal(app.canvas.points.places, embedding[:, ::-1])
    assert "Eigenvector 2" in app.canvas.x_axis.labelText
    app.key("Right")
    assert len(app.state.detail.centres) == 2
    app.key("End")
    app.canvas.hold_glide(1)
    np.testing.assert_array_equal(app.canvas.points.places, MOONS)


def test_a_click_on_an_eigenvalue_sets_k(app):
    chart = app.page("eigengap")
    app.click([4, 0], chart)
    assert app.values["n_clusters"] == 2  # nothing is drawn yet
    app.key("End")
    assert "Eigenvalue 4" in app.hover([4, 0], chart)
    app.click([4, 0], chart)
    assert app.state.labels.max() == 3

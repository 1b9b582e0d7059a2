"""t-SNE in the window."""

import numpy as np
import pytest

from clustviz.core.messages import RESOURCES


@pytest.fixture
def app(open_app):
    return open_app(RESOURCES / "samples" / "iris.csv", "tsne", max_iter=100)


def test_the_layout_is_coloured_by_class_unless_that_is_switched_off(app):
    app.key("End")
    app.canvas.hold_glide(1)
    np.testing.assert_array_equal(
        app.canvas.points.places, app.state.run.outcome.fields["embedding"]
    )
    assert len(set(app.canvas.points.colours)) == 3
    assert app.widget("classes").isChecked()
    app.press(app.widget("classes"))
    assert len(set(app.canvas.points.colours)) == 1


def test_a_click_on_the_divergence_goes_back_to_that_iteration(app):
    app.key("End")
    app.click([40, 1], app.page("divergence"))
    assert app.sentence.startswith("Iteration 40:")


def test_the_probabilities_are_those_of_the_selected_point(app):
    app.key("Right")
    chart = app.page("probabilities")
    app.workspace.selection.set_points(app.state, [100])
    nearest = app.state.run.space.knn(2)[0][100, 1]
    assert app.hover([1, 0.01], chart).startswith(f"Point {nearest + 1}:")

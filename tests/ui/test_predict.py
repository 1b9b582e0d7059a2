import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from clustviz.core.messages import number
from clustviz.data.generators import generate
from clustviz.ui.tools.quiz.quiz import Quiz
from clustviz.ui.views.kmeans.overlay import CELLS

SIX = np.array([[1, 1], [2, 1.4], [1.2, 2.6], [5, 4], [6.4, 4.4], [5.6, 1.2]])


@pytest.fixture
def predicting(open_app):
    def predicting(*arguments, **settings):
        app = open_app(*arguments, **settings)
        app.trigger("predict")
        return app, Quiz.of(app.workspace)

    return predicting


def go_on(app):
    app.click(app.canvas.view.low * 0.98 + app.canvas.view.high * 0.02)


def distances_to_stars(app, quiz, metric="euclidean"):
    stars = app.state.detail.positions
    return stars, cdist(app.state.projection.positions[[quiz.question.point]], stars, metric)[0]


@pytest.mark.parametrize(
    ("metric", "reference"), [("euclidean", "euclidean"), ("manhattan", "cityblock")]
)
def test_every_assignment_of_a_run_is_asked_and_scored(predicting, metric, reference):
    app, quiz = predicting(init="random", n_init=1, metric=metric)
    assert quiz.question is None  # there are no centres yet
    rounds = app.state.run.outcome.fields["n_iter"]
    for turn in range(rounds):
        go_on(app)
        point, before = quiz.question.point, app.state.index
        stars, distances = distances_to_stars(app, quiz, reference)
        guess = distances.argmax() if turn == 1 else distances.argmin()
        app.click(stars[guess])
        assert app.state.index == before + 1
        assert app.state.labels[point] == distances.argmin()
        assert quiz.verdict.right == (turn != 1)
        assert number(distances[guess]) in str(quiz.verdict.reason)
    assert (quiz.right, quiz.asked, quiz.has_more) == (rounds - 1, rounds, False)


def test_the_cells_are_hidden_until_the_answer_is_given(predicting):
    app, quiz = predicting()
    go_on(app)
    assert CELLS in app.canvas.tool.conceals(app.canvas.context)
    go_on(app)  # a click that is on no star is no answer
    assert (quiz.asked, quiz.verdict) == (0, None)
    app.click(app.state.detail.positions[0])
    assert quiz.asked == 1
    assert CELLS not in app.canvas.tool.conceals(app.canvas.context)


def test_a_second_go_scores_nothing_and_the_score_lasts_until_other_data(predicting):
    app, quiz = predicting()
    go_on(app)
    stars, distances = distances_to_stars(app, quiz)
    app.click(stars[distances.argmax()])
    app.key("Shift+Left")
    app.click(stars[distances.argmin()])
    assert quiz.verdict.right
    app.trigger("dark")
    assert (Quiz.of(app.workspace).right, Quiz.of(app.workspace).asked) == (0, 1)
    app.trigger("moons")
    assert quiz.asked == 0


@pytest.mark.parametrize("method", ["single", "complete", "average", "centroid", "ward"])
def test_a_wrong_pair_is_measured_by_the_linkage(predicting, method):
    app, quiz = predicting(SIX, "agglomerative", linkage=method, n_clusters=1)
    for point in (3, 3, 0, 1):  # a second click takes the first back
        app.click(SIX[point])
    assert quiz.verdict.right
    go_on(app)
    app.click(SIX[1])
    app.click(SIX[5])
    apart = linkage(SIX[[0, 1, 5]], method)[1, 2]
    assert not quiz.verdict.right
    assert f"Your two clusters are {number(apart)} apart," in str(quiz.verdict.reason)
    assert number(linkage(SIX, method)[1, 2]) in str(quiz.verdict.reason)
    assert (app.state.index, quiz.right, quiz.asked) == (2, 1, 2)


def test_every_kind_of_question_can_be_answered_with_keys(predicting):
    app, quiz = predicting()
    bar = app.window.canvas_area.bars["predict"]
    app.key("Return")
    _, distances = distances_to_stars(app, quiz)
    app.key(*["Down"] * (distances.argmin() + 1), "Return")
    assert (bar.words.text()[:7], bar.note.text()) == ("✓ Right", "Score: 1 of 1")

    app, quiz = predicting(SIX, "agglomerative", n_clusters=1)
    app.key("Down", "Return", "Down", "Return")
    assert (quiz.question.picked, quiz.verdict.right) == ([0, 1], True)
    app.key("Return", "Up", "Return", "Down", "Return")
    assert (quiz.question.picked, quiz.asked) == ([6, 2], 2)  # the new cluster, then round again

    app, quiz = predicting(SIX, "dbscan", eps=0.1, min_samples=2)
    app.key("Up", "Return")
    assert quiz.verdict.right


def test_the_keys_of_a_quiz_leave_the_settings_alone(predicting):
    app, _ = predicting()
    app.type("n_clusters", 5)
    assert (app.values["n_clusters"], app.state.index) == (5, 0)
    app.key("P", "Return")
    assert app.state.index == 0
    assert not app.window.canvas_area.bars["predict"].isVisible()


def test_either_side_of_a_tie_is_right(predicting):
    line = np.array([[0.1, 0], [0.2, 0], [0.3, 0], [0.9, 0]])
    app, quiz = predicting(line, "agglomerative", linkage="complete", n_clusters=1)
    reasons = []
    for end in (0, 2):
        app.key("Home")
        app.click(line[1])
        app.click(line[end])
        assert quiz.verdict.right
        reasons.append("tie" in str(quiz.verdict.reason))
    assert sorted(reasons) == [False, True]


def test_among_many_points_only_the_last_merges_are_asked(predicting):
    app, quiz = predicting(None, "agglomerative")
    assert quiz.question is None
    go_on(app)
    assert quiz.question and app.state.detail.count == 8


def test_core_points_are_those_of_scikit_learn(predicting):
    table = generate("outliers", count=60, seed=1)
    app, quiz = predicting(table, "dbscan", eps=0.6, min_samples=4)
    core = DBSCAN(0.6, min_samples=4).fit(app.state.projection.positions).core_sample_indices_
    truths = []
    while quiz.has_more:
        if quiz.verdict:
            go_on(app)
        point = quiz.question.point
        app.press(app.window.canvas_area.bars["predict"].choices[0])
        truths.append(point in core)
        assert quiz.verdict.right == truths[-1]
        assert app.state.detail.point == point
    assert (quiz.right, quiz.asked) == (sum(truths), len(truths))
    assert 0.2 < np.mean(truths) < 0.8  # always saying the same does not pay


@pytest.mark.parametrize(
    ("data", "algorithm", "reason"),
    [
        (SIX, "pca", "Choose K-means"),
        (np.random.default_rng(0).random((20, 3)), "kmeans", "two numeric columns"),
        (generate("blobs", count=5001), "agglomerative", "at most 5,000 points"),
    ],
)
def test_elsewhere_it_is_disabled_with_the_reason(open_app, data, algorithm, reason):
    action = open_app(data, algorithm).action("predict")
    assert not action.isEnabled()
    assert reason in action.toolTip()


def test_one_centre_leaves_nothing_to_ask(predicting):
    app, quiz = predicting(n_clusters=1)
    go_on(app)
    assert (quiz.question, quiz.has_more, app.state.index) == (None, False, 0)

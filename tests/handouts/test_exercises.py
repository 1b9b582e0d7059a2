"""Every answer is worked out again from the written tables, without clustviz."""

import json
from itertools import combinations, islice

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import DBSCAN, KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

import clustviz
from clustviz.cli import main
from clustviz.handouts.exercises.sheets import exercise_set
from clustviz.handouts.exercises.variants import COUNT, KINDS, variants
from tests.handouts.reading import pdf_pages


def check_kmeans(points, settings, answer):
    centres = np.array(settings["init"], float)
    model = KMeans(settings["n_clusters"], init=centres, n_init=1, tol=0).fit(points)
    assert answer["labels"] == model.labels_.tolist()
    assert np.allclose(answer["centers"], model.cluster_centers_)
    assert answer["inertia"] == pytest.approx(model.inertia_)
    assert model.n_iter_ == 3
    for _ in range(3):
        distances = cdist(points, centres)
        assert not np.isclose(*distances.T).any()
        centres = np.array([points[distances.argmin(axis=1) == k].mean(axis=0) for k in (0, 1)])


def check_kmedoids(points, settings, answer):
    distances = cdist(points, points, "cityblock")
    cost = {pair: distances[list(pair)].min(axis=0).sum() for pair in combinations(range(6), 2)}
    found = tuple(sorted(answer["medoids"]))
    assert answer["cost"] == cost[found]
    assert all(cost[pair] > cost[found] for pair in cost if len({*pair, *found}) == 3)
    assert answer["labels"] == distances[answer["medoids"]].argmin(axis=0).tolist()


def check_agglomerative(points, settings, answer):
    tree = linkage(points, settings["linkage"], "cityblock")
    assert np.allclose(np.array(answer["tree"])[:, 2], tree[:, 2])
    assert (np.diff(tree[:, 2]) > 0).all()
    assert adjusted_rand_score(answer["labels"], fcluster(tree, 2, "maxclust")) == 1


def check_dbscan(points, settings, answer):
    model = DBSCAN(settings["eps"], min_samples=settings["min_samples"])
    assert answer["labels"] == model.fit_predict(points).tolist()
    assert adjusted_rand_score(answer["labels"], model.fit_predict(points[::-1])[::-1]) == 1
    assert set(answer["labels"]) == {-1, 0, 1}


def check_pca(points, settings, answer):
    model = PCA().fit(points)
    assert np.allclose(answer["explained_variance"], model.explained_variance_)
    assert np.allclose(model.explained_variance_, model.explained_variance_.round())
    assert np.allclose(np.abs(answer["components"]), np.abs(model.components_))


def check_distances(points, settings, answer):
    assert np.allclose(answer["distances"], cdist(points, points))
    assert len(set(pdist(points))) == 10


@pytest.mark.parametrize("kind", KINDS)
def test_answers_match_other_libraries_and_the_stated_settings(kind, tmp_path):
    for path, write in exercise_set(KINDS[kind], tmp_path, 8, seed=5).other_files.items():
        write(path)
    entries = json.loads((tmp_path / "answers.json").read_text())
    assert [entry["file"] for entry in entries] == [f"0{n}.csv" for n in range(1, 9)]
    for entry in entries:
        file, settings, answer = tmp_path / entry["file"], entry["settings"], entry["answer"]
        points = pd.read_csv(file, index_col="name").to_numpy()
        assert points.dtype.kind == "i"
        assert 0 <= points.min() <= points.max() <= 10
        globals()[f"check_{kind}"](points.astype(float), settings, answer)
        if kind == "distances":
            again = {"distances": clustviz.distances(file, **settings)}
        else:
            again = clustviz.run(file, entry["algorithm"], **settings).fields
        assert all(np.allclose(again[name], value) for name, value in answer.items())


def test_the_seed_decides_the_variants_and_they_all_differ():
    def drawn(seed):
        return [each.points.tobytes() for each in islice(variants(KINDS["kmedoids"], seed), 30)]

    assert drawn(1) == drawn(1) != drawn(2)
    assert len(set(drawn(1))) == 30


def test_there_are_enough_tidy_pca_problems_for_the_largest_count():
    rng = np.random.default_rng(0)
    problems = filter(None, (KINDS["pca"].attempt(rng) for _ in range(3000)))
    shapes = {frozenset(map(tuple, each.points - each.points.mean(axis=0))) for each in problems}
    assert len(shapes) > COUNT.high


def test_the_command_writes_a_page_for_each_student_and_overwrites_nothing(qapp, tmp_path, capsys):
    words = ["exercises", "kmeans", str(tmp_path), "--count", "2"]
    assert main(words) == 0
    questions, answers = (pdf_pages(tmp_path / f"{name}.pdf") for name in ("questions", "answers"))
    assert [page.splitlines()[0] for page in questions] == [
        "K-means: exercise 01",
        "K-means: exercise 02",
    ]
    assert answers[0].startswith("K-means: answer to exercise 01")
    assert "".join(answers).count("Converged in iteration 3") >= 2
    before = (tmp_path / "01.csv").read_bytes()
    assert main([*words, "--seed", "9"]) == 2
    assert "Nothing is overwritten" in capsys.readouterr().err
    assert (tmp_path / "01.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("words", "reason"), [(["gmm"], "kmeans | kmedoids"), (["pca", "--count", "501"], "1 to 500")]
)
def test_a_bad_request_is_refused_before_any_folder_is_made(words, reason, tmp_path, capsys):
    assert main(["exercises", words[0], str(tmp_path / "new"), *words[1:]]) == 2
    assert reason in capsys.readouterr().err
    assert not (tmp_path / "new").exists()

import re

import numpy as np
import pandas as pd
import pytest

import clustviz
from clustviz.cli import main
from tests.handouts.reading import numbers, pdf_pages, table_after

pytestmark = pytest.mark.usefixtures("qapp")

POINTS = pd.DataFrame({"x": [1, 2, 1, 6, 7, 8], "y": [1, 1, 3, 20, 22, 20]}, index=list("PQRSTU"))
DISTANCES = [[0, 2, 6, 10], [2, 0, 5, 9], [6, 5, 0, 4], [10, 9, 4, 0]]
MATRIX = pd.DataFrame(DISTANCES, index=list("ABCD"), columns=list("ABCD"))


def written(result, tmp_path, **options):
    result.solution(tmp_path / "s.md", **options)
    return (tmp_path / "s.md").read_text("utf-8")


def test_kmeans_has_the_hand_calculation_and_a_figure_for_each_iteration(tmp_path):
    text = written(clustviz.run(POINTS, "kmeans", init="P,Q"), tmp_path)
    assert "0 + 0 + 4 + 377 + 466 + 397 = 1244" in text
    assert re.findall(r"(?m)^## Step (\d)", text) == ["1", "2", "3"]
    assert len(list((tmp_path / "s-figures").iterdir())) == 4  # and one for the start
    members = table_after(text, "## Answer")
    assert [row[1] for row in members.values()] == ["P, Q, R", "S, T, U"]
    assert table_after(text, "| Centre")["Cluster 1"] == ["7", r"$\frac{62}{3}$"]


def test_a_matrix_gives_the_heights(tmp_path):
    text = written(clustviz.run(MATRIX, "agglomerative", linkage="average"), tmp_path)
    heights = table_after(text, "| Branches")
    assert numbers(row[0] for row in heights.values()) == [2, 4, 7.5]
    assert "## Distances" not in text  # the question has them already


def test_left_out_rows_and_transforms_are_stated(tmp_path):
    result = clustviz.run(POINTS, "kmedoids", n_clusters=2, transform={"y": "log"}, exclude=["R"])
    text = written(result, tmp_path)
    assert list(table_after(text, "## Question")) == list("PQSTU")
    assert "left out by choice: R." in text
    assert "transformed by ln(x): y." in text


def test_pca_states_the_eigenvalues_to_the_decimals_asked_for(tmp_path):
    text = written(clustviz.run(POINTS, "pca"), tmp_path, decimals=4)
    found = numbers(row[0] for row in table_after(text, "## Answer").values())
    assert found == pytest.approx(np.linalg.eigvalsh(POINTS.cov())[::-1], abs=5e-5)


def test_an_own_algorithm_is_told_in_its_own_sentences(tmp_path):
    def split(points):
        yield clustviz.Step("Nothing yet.")
        yield clustviz.Step("Split at *five*.", labels=points[:, 0] > 5)

    assert r"Split at \*five\*." in written(clustviz.run(POINTS, split), tmp_path)


def test_a_long_run_is_shortened_and_says_so(tmp_path):
    points = np.random.default_rng(0).normal(size=(200, 2))
    text = written(clustviz.run(points, "agglomerative"), tmp_path)
    assert "left out to save space" in text
    assert text.count("![]") < 12


def test_the_command_line_writes_korean_html_that_needs_no_other_file_and_pdf(tmp_path):
    POINTS.to_csv(data := tmp_path / "points.csv", index_label="name")
    words = ["run", str(data), "kmeans", "init=P,Q", "--solution"]
    assert main([*words, str(tmp_path / "s.html"), "--language", "ko"]) == 0
    html = (tmp_path / "s.html").read_text("utf-8")
    assert "<h1>K-평균: 풀이</h1>" in html
    assert not re.search(r'(src|href)="(?!data:|#)', html)
    assert main([*words, str(tmp_path / "s.pdf")]) == 0
    assert pdf_pages(tmp_path / "s.pdf")[0].startswith("K-means: worked solution")


def test_added_noise_is_in_the_values_that_the_working_starts_from(tmp_path):
    result = clustviz.run(POINTS, "kmeans", n_clusters=2, added_noise=2, scale="zscore")
    used = POINTS.to_numpy() + np.random.default_rng(0).normal(0, 2, (2, 6)).T
    text = written(result, tmp_path)
    listed = [numbers(row) for row in table_after(text, "## Question").values()]
    np.testing.assert_allclose(listed, used, atol=0.005)
    scaled = table_after(text, "## Preparation")
    np.testing.assert_allclose(numbers(row[0] for row in scaled.values()), used[:, 0], atol=0.005)


def test_the_answer_says_what_its_tables_leave_out(tmp_path):
    points = np.random.default_rng(0).normal(size=(20, 35))
    text = written(clustviz.run(points, "pca", n_components=14), tmp_path)
    answer = text.partition("## Answer")[2]
    assert "first 30 of its 35 rows" in answer and "first 12 of 14 components" in answer
    text = written(clustviz.run(points, "kmeans", n_clusters=1), tmp_path)
    assert "first 12 of 35 columns" in text.partition("## Answer")[2]
    assert "first 5 of 20 points are shown. " in text and "select points" not in text

import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from sklearn.preprocessing import scale

import clustviz
from clustviz.cli import main
from clustviz.scene.stored_table import describe_table, restore_table
from tests.handouts.reading import code_in, numbers, pdf_pages, table_after

pytestmark = pytest.mark.usefixtures("qapp")

FEATURES = ["a", "b", "c", "d"]
TRICKY = "<script>alert(1)</script> $x$ *y* [z](w)"


@pytest.fixture
def flowers(tmp_path, monkeypatch):
    iris = load_iris()
    frame = pd.DataFrame(iris.data, columns=FEATURES).assign(species=iris.target_names[iris.target])
    frame.loc[7, "b"] = np.nan
    monkeypatch.chdir(tmp_path)
    frame.to_csv("flowers.csv", index=False)
    return frame


def written(result, tmp_path, **options):
    result.report(tmp_path / "report.md", **options)
    return (tmp_path / "report.md").read_text("utf-8")


def test_its_numbers_match_pandas_and_scikit_learn(flowers, tmp_path):
    result = clustviz.run("flowers.csv", "kmeans", transform={"c": "log"}, exclude=[0, 2])
    text = written(result.with_names(["Small", "Wide", "Long"]), tmp_path)
    used, labels = flowers.drop([0, 2, 7]), np.delete(result.labels, [0, 2, 7])
    assert "uses 147 of its 150 rows" in text
    assert "2 rows are left out by choice: 1, 3." in text
    assert "1 row is left out for missing values: 8." in text
    assert "transformed by ln(x): c." in text
    summary = used["b"].agg(["mean", "std", "min", "median", "max"])
    assert numbers(table_after(text, "## Data")["b"][1:]) == pytest.approx([1, *summary], abs=1e-3)
    widths = silhouette_samples(scale(used[FEATURES].assign(c=np.log(used["c"]))), labels)
    size, _, width = numbers(table_after(text, "### Sizes")["Wide"][:3])
    assert (size, width) == pytest.approx((sum(labels == 1), widths[labels == 1].mean()), abs=1e-3)
    means = [*used.groupby(labels)["c"].mean(), used["c"].mean()]
    assert numbers(table_after(text, "### Means")["c"]) == pytest.approx(means, abs=1e-3)
    assert f"species is {adjusted_rand_score(used['species'], labels):.3f}" in text
    assert "Wide" in (tmp_path / "report-figures" / "figure-1.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [
        ("kmeans", {"n_init": 1, "seed": 4, "exclude": [5], "transform": {"a": "sqrt"}}),
        ("agglomerative", {"metric": "minkowski", "p": 3, "linkage": "complete", "sample": 40}),
        ("dbscan", {"columns": ["c", "a"], "missing": "median", "scale": "robust"}),
    ],
)
def test_the_code_in_its_method_repeats_the_run(flowers, tmp_path, algorithm, settings):
    result, scope = clustviz.run("flowers.csv", algorithm, **settings), {}
    exec(code_in(written(result, tmp_path, include=[])), scope)
    assert scope["result"].labels.tolist() == result.labels.tolist()


def test_it_does_not_point_to_a_file_that_has_changed(flowers, tmp_path):
    result = clustviz.run("flowers.csv", "kmeans")
    flowers.assign(a=flowers["a"] + 1).to_csv("flowers.csv", index=False)
    assert "clustviz.load" not in written(result, tmp_path, include=[])


def test_it_holds_what_was_chosen_and_refuses_the_rest_with_the_reason(flowers, tmp_path):
    result = clustviz.run(flowers, "kmeans")
    text = written(result, tmp_path, include=["outliers", "cost"])
    assert re.findall(r"### (.*)", text) == ["What was left out", "Outliers"]
    assert re.findall(r"Figure \d.*", text) == ["Figure 1. Cost"]
    assert next(iter(table_after(text, "### Out"))) == str(np.nanargmax(result.outlier_scores) + 1)
    with pytest.raises(clustviz.InputError, match=r"“dendrogram”.*It can include: summaries"):
        written(result, tmp_path, include="dendrogram")
    with pytest.raises(clustviz.InputError, match="makes no clusters"):
        written(clustviz.run(flowers, "pca"), tmp_path, include="means")
    with pytest.raises(clustviz.InputError, match=r"\.pdf, \.html or \.md"):
        result.report(tmp_path / "report.docx")


def test_it_justifies_k_with_the_numbers_that_python_gives(flowers, tmp_path):
    text = written(clustviz.run(flowers, "kmeans"), tmp_path, include="criteria,stability")
    swept, scores = clustviz.sweep(flowers, gap=True), table_after(text, "### Criteria")
    assert [float(row[-2].split()[-1]) for row in scores.values()] == pytest.approx(swept.gap, 1e-3)
    assert "*" in scores[str(swept.suggested)][1]
    indices = numbers(row[1] for row in table_after(text, "### Stability").values())
    assert indices == pytest.approx(clustviz.stability(flowers).jaccard, abs=0.005)


def test_a_table_that_cannot_be_made_gives_its_reason(tmp_path):
    result = clustviz.run(np.arange(40.0).reshape(20, 2), "kmeans", n_clusters=20)
    text = written(result, tmp_path, include="stability")
    assert "100 of the 100 samples could not be clustered" in text


def test_pca_of_a_matrix(tmp_path):
    matrix = pd.DataFrame([[5, 2], [2, 2]], index=["u", "v"], columns=["u", "v"])
    text = written(clustviz.run(matrix, "pca"), tmp_path)
    assert [row[0] for row in table_after(text, "## Results").values()] == ["6", "1"]


def test_an_own_algorithm_is_not_run_again_for_the_figures(flowers, tmp_path):
    runs = []

    def split(points, cut: float = 0.5):
        runs.append(cut)
        yield clustviz.Step("Split.", labels=points[:, 0] > cut)

    text = written(clustviz.run(flowers, split, cut=0.2), tmp_path)
    assert runs == [0.2]
    assert "cut=0.2" in code_in(text)
    assert "Figure 1." in text


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.names.add(tag)

    def handle_data(self, data):
        self.text += data


def test_the_users_text_stays_text(flowers, tmp_path):
    result = clustviz.run(flowers.rename(columns={"a": TRICKY}), "kmeans").with_names([TRICKY])
    options = {"title": TRICKY, "notes": f"{TRICKY}\n\n# Second", "include": ["means"]}
    for name in ("report.html", "report.pdf"):
        result.report(tmp_path / name, **options)
    page = Tags((tmp_path / "report.html").read_text("utf-8"))
    assert "script" not in page.names
    assert page.text.count(TRICKY) >= 6
    assert TRICKY in pdf_pages(tmp_path / "report.pdf")[-1]
    text = written(result, tmp_path, **options)
    prose = re.sub(r"(?m)^    .*\n", "", text)
    assert not re.search(r"(?<!\\)[<$*\[]", prose)
    assert "\n\\# Second" in prose
    assert repr(TRICKY) in code_in(text)


def test_korean_lasts_for_one_report_and_the_command_line_writes_one(flowers, tmp_path):
    result = clustviz.run(flowers, "kmeans")
    assert "평균 실루엣" in written(result, tmp_path, language="ko", include="clusters")
    assert "Converged" in str(result.steps[-1].message)
    assert main(["run", "flowers.csv", "pca", "--report", "r.md", "--include", "scree"]) == 0
    assert "Figure 1. Scree" in (tmp_path / "r.md").read_text("utf-8")


def test_korean_names_stay_whole_in_the_code_and_a_quick_run_is_tested_for_stability(tmp_path):
    names = [
        f"{crime} {stage}"
        for crime in ("살인", "강도", "절도", "폭력")
        for stage in ("발생", "검거")
    ]
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 8)), columns=names)
    text = written(clustviz.run(data, "kmeans", added_noise=0.5), tmp_path)
    assert max(len(line.encode("cp949")) for line in code_in(text).splitlines()) <= 80
    assert "Mean Jaccard index" in text and "Noise with σ = 0.5" in text


def test_notes_from_reading_give_no_advice(tmp_path):
    (path := tmp_path / "t.csv").write_text("a;b\n1,234;2\n2,345;5\n7,125;9\n8,500;4\n")
    text = written(clustviz.run(path, "kmeans", n_clusters=2), tmp_path, include="clusters")
    assert "The decimal mark was guessed, so “1,234”" in text


@pytest.mark.parametrize("reopened", [False, True])
def test_notes_from_reading_are_given_only_while_they_are_true(tmp_path, reopened):
    rows = [f"{n * 7 % 11}.5,{n * n % 13}.5,{2000 + n % 5}" for n in range(30)]
    (path := tmp_path / "t.csv").write_text("\n".join(["a,b,year", "1.5,oops,2001", *rows]))

    def kept(table):
        numbers = np.array([column.values for column in table.columns]).tobytes()
        return restore_table(describe_table(table), numbers) if reopened else table

    def data_section(table):
        result = clustviz.run(kept(table), "kmeans", n_clusters=2)
        return written(result, tmp_path, include="clusters").split("## Method")[0]

    table = kept(clustviz.load(path))
    text = data_section(table)
    assert text.count("year") == 1 and "dates, codes or text: year" in text and "oops" in text
    text = data_section(table.with_features(["a", "b", "year"]))
    assert "not used" not in text and "oops" in text
    text = data_section(table.with_cells(np.array([0]), {"b": np.array([2.0])}))
    assert "oops" not in text and "dates, codes or text: year" in text


def test_a_column_that_the_measure_cannot_use_is_named_once(flowers, tmp_path):
    data = flowers.assign(garden=["north", "south", "east"] * 50)
    text = written(clustviz.run(data, "kmeans"), tmp_path, include="clusters")
    assert text.count("garden") == 1 and "not numeric: garden" in text.split("## Method")[0]

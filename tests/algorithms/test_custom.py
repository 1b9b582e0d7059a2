"""A user's own algorithm, from Python and from the command line."""

import json
import re
import sys
from enum import Enum
from pathlib import Path
from textwrap import dedent
from typing import Literal

import numpy as np
import psutil
import pytest
from sklearn.cluster import MeanShift
from sklearn.metrics import adjusted_rand_score

import clustviz
from clustviz import InputError, Step
from clustviz.algorithms.custom import story, supervising
from clustviz.algorithms.custom.loading import from_file
from clustviz.cli import main
from clustviz.core.jobs import Cancelled, Job
from clustviz.core.messages import LANGUAGES, RESOURCES
from clustviz.export.script import script_for
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup
from clustviz.scene.storage import read_scene

POINTS = np.array([[0.0, 0], [1, 0], [5, 5], [6, 5]])
FAITHFUL = RESOURCES / "samples" / "faithful.csv"


@pytest.fixture
def write(tmp_path):
    def write(code):
        path = tmp_path / "내 파일.py"
        path.write_text("from clustviz import Step\n" + dedent(code).lstrip("\n"), "utf-8")
        return path

    return write


def run_step(**fields):
    def one_step(points):
        yield Step("One.", **fields)

    return clustviz.run(POINTS, one_step)


def test_a_function_is_an_algorithm():
    def threshold(points, cut: float = 0.5):
        yield Step("Nothing is assigned yet.")
        yield Step("Split {this}.", labels=points[:, 0] > cut)

    result = clustviz.run(POINTS, threshold, cut=2.0)
    assert (result.algorithm, result.labels.tolist()) == ("threshold", [0, 0, 1, 1])
    assert [str(step.message) for step in result.steps] == [
        "Nothing is assigned yet.",
        "Split {this}.",
    ]
    assert clustviz.scores(POINTS, threshold, cut=2.0).silhouette > 0.8


def test_a_step_never_changes_after_it_is_yielded():
    def mutating(points):
        labels, centres = [0] * 4, np.zeros((1, 2))
        for index in range(4):
            labels[index], centres[0, 0] = 1, index
            yield Step("", labels=labels, centers=centres)

    steps = clustviz.run(POINTS, mutating).steps
    assert [step.labels.sum() for step in steps] == [1, 2, 3, 4]
    assert [step.detail.centres[0, 0] for step in steps] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([True, False, True, False], [1, 0, 1, 0]),
        (np.array([2.0, 2, -1, np.nan]), [2, 2, -1, -1]),
        (["b", "a", "Noise", "b"], [0, 1, -1, 0]),
        (np.array(["x", "y", "x", "x"]), [0, 1, 0, 0]),
        ([3, None, "noise", 1], [3, -1, -1, 1]),
        (range(4), [0, 1, 2, 3]),
    ],
)
def test_kinds_of_labels(labels, expected):
    assert run_step(labels=labels).labels.tolist() == expected


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"labels": [0, 1]}, "length 2, but there are 4 points"),
        ({"labels": POINTS}, "flat list"),
        ({"labels": 3}, "flat list"),
        ({"labels": [0, 0.5, 1, 1]}, "0.5 cannot be a label"),
        ({"labels": [0, 10**15, 1, 1]}, "cannot be a label"),
        ({"labels": [[0], [1, 2], [3], []]}, "not a list"),
        ({"centers": np.zeros((2, 3))}, "shape (K, 2), not (2, 3)"),
        ({"centers": [[0, 1], [2]]}, "rows of numbers"),
        ({"positions": POINTS.T}, "shape (4, 2), not (2, 4)"),
        ({"positions": POINTS * np.nan}, "NaN"),
        ({"links": [(0, 4)]}, "numbered from 0 to 3"),
        ({"links": [(0, 1, 2)]}, "shape (m, 2)"),
    ],
)
def test_a_bad_step_is_refused_with_its_cause_and_line(fields, cause):
    with pytest.raises(InputError, match=r"test_custom\.py, line \d+: .*" + re.escape(cause)):
        run_step(**fields)


class Side(Enum):
    LEFT = "l"
    RIGHT = "r"


def test_arguments_of_a_function():
    seen = []

    def spy(x, space, rng, side=Side.LEFT, size: Literal[1, 2] = 1, radius=1, seed=7, **more):
        seen.append((side, size, radius, seed, rng.random(), space.distances(0)[2]))
        yield Step("", labels=[0] * len(x))

    clustviz.run(POINTS, spy, side=Side.RIGHT, size=2, radius=0.5, metric="manhattan")
    assert seen == [(Side.RIGHT, 2, 0.5, 7, np.random.default_rng(7).random(), 10)]


def test_the_command_line_runs_a_file_and_printing_leaves_its_json_whole(write, capsys):
    path = write("""
        import enum, os
        from typing import Literal
        LIMIT = 4
        class Side(enum.Enum):
            LEFT = enum.auto()
            RIGHT = enum.auto()
        def earlier(points):
            yield 1
        def mine(points, space, n: int = LIMIT, cut: float = 1, on: bool = False, word: str = "a",
                 size: Literal[1, 2] = 1, side: Side = Side.LEFT, free=None, big=10**2):
            print(n, cut, on, repr(word), size + 1, side, free, big, space.within(0, 0)[0])
            os.write(1, b"noise")
            yield Step("", labels=points[:, 0] > 0)
        def helper():
            return 1
        if __name__ == "__main__":
            raise SystemExit
    """)
    values = "cut=-2.5", "on=yes", "word=12", "size=2", "side=right", "free=[1,2]"
    assert main(["run", str(FAITHFUL), str(path), *values, "--json"]) == 0
    output = capsys.readouterr()
    assert set(json.loads(output.out)["labels"]) == {0, 1}
    assert "4 -2.5 True '12' 3 Side.RIGHT [1, 2] 100 0" in output.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 / 0", "line 4: ZeroDivisionError: division by zero\n    1 / 0"),
        ("import sys; sys.exit(3)", "line 4: The code called exit()"),
        ("import os; os._exit(3)", "ended in the middle of the algorithm (exit code 3)"),
        ("points[0] = 1", "line 4: The points are read-only"),
        ("input()", "line 4: EOFError"),
        ("space.distances(99)", "line 4: ValueError: space.distances"),
        ("yield [0, 1]", "line 4: Yield a clustviz.Step"),
        ("while True: yield Step('')", "stopped after 50 steps"),
        (
            "import time; kept = b'x' * 300_000_000; time.sleep(20)",
            "MB of memory",
        ),
    ],
)
def test_a_failure_in_a_file_keeps_the_earlier_steps(write, monkeypatch, line, cause):
    monkeypatch.setattr(story, "MOST_STEPS", 50)
    monkeypatch.setattr(supervising, "MOST_MEMORY", 200 * 10**6)
    path = write(f"def mine(points, space):\n    yield Step('First.')\n    {line}\n")
    run = Run(clustviz.Table.of_points(POINTS), Setup.of(from_file(path)))
    with pytest.raises(InputError, match=re.escape(cause)):
        run.compute()
    assert str(run.timeline[0].message) == "First."


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def mine(points)\n    yield 1", "line 2: SyntaxError"),
        ("def mine(points):\n    return 1", "no function that yields"),
        ("def mine(points, scale=2):\n    yield 1", "Rename the parameter “scale”"),
        ("def mine(points, k):\n    yield 1", "Set a value for k"),
        ("import nowhere\ndef mine(points):\n    yield 1", "line 2: ModuleNotFoundError"),
    ],
)
def test_a_file_that_cannot_start(write, code, cause):
    with pytest.raises(InputError, match=cause):
        clustviz.run(POINTS, write(code))


def test_repeated_runs_share_a_process_but_none_of_the_files_state(write, tmp_path, capsys):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools" / "notes.py").write_text("seen = []")
    path = write("""
        import os, numpy as np
        from tools import notes
        seen = []
        def mine(points):
            seen.append(1), notes.seen.append(1)
            state = len(seen), len(notes.seen), np.geterr()["divide"], os.getcwd()
            print(os.getpid(), np.random.rand(), state)
            np.random.seed(1), np.seterr(divide="raise"), os.chdir("..")
            yield Step("", labels=points[:, 0] > 0)
    """)
    assert clustviz.stability(FAITHFUL, path, resamples=5).jaccard.tolist() == [1, 1]
    lines = [line.split(" ", 2) for line in capsys.readouterr().err.splitlines()]
    (pid,), draws, (state,) = map(set, zip(*lines, strict=True))
    assert len(draws) == 6 and state.startswith("(1, 1, 'warn'")
    assert not psutil.pid_exists(int(pid))

    write("def mine(points):\n    yield Step('', labels=[0] * len(points))")
    assert clustviz.stability(FAITHFUL, path, resamples=2).sizes.tolist() == [272]


def on_third_run(write, tmp_path, line):
    return write(f"""
        import os, threading, time
        def mine(points):
            with open({str(tmp_path / "runs")!r}, "a") as runs:
                print(os.getpid(), file=runs)
            if len(open(runs.name).readlines()) == 3:
                {line}
            yield Step("", labels=points[:, 0] > 0)
    """)


@pytest.mark.parametrize(
    ("line", "clustered"),
    [("os._exit(3)", 3), ("1 / 0", 3), ("threading.Timer(60, print).start()", 4)],
)
def test_a_run_that_ends_badly_leaves_the_next_a_new_process(write, tmp_path, line, clustered):
    found = clustviz.stability(FAITHFUL, on_third_run(write, tmp_path, line), resamples=4)
    assert found.resamples == clustered
    pids = (tmp_path / "runs").read_text().split()
    assert pids == [pids[0]] * 3 + [pids[3]] * 2 and pids[0] != pids[3]


def test_cancelling_ends_a_shared_process_that_hangs(write, tmp_path, monkeypatch):
    path, job = on_third_run(write, tmp_path, "print('hanging'); time.sleep(60)"), Job()
    monkeypatch.setattr(sys.stderr, "write", lambda text: job.cancel())
    with pytest.raises(Cancelled):
        job.do(lambda: clustviz.stability(FAITHFUL, path))
    assert not psutil.pid_exists(int((tmp_path / "runs").read_text().split()[-1]))


def test_only_a_function_that_asks_for_the_space_takes_a_matrix():
    def near_the_first(space):
        yield Step("", labels=space.distances(0) <= 2)

    def by_coordinates(points):
        yield Step("")

    matrix = np.abs(np.subtract.outer([0, 2, 7, 9], [0, 2, 7, 9]))
    assert clustviz.run(matrix, near_the_first).labels.tolist() == [1, 1, 0, 0]
    with pytest.raises(InputError, match="by_coordinates needs coordinates"):
        clustviz.run(matrix, by_coordinates)


def test_no_output_replaces_the_algorithms_file(write):
    path = write("def mine(points):\n    yield Step('', labels=points[:, 0] > 0)")
    assert main(["run", str(FAITHFUL), str(path), "--save", str(path)]) == 2
    assert "def mine" in path.read_text("utf-8")


def test_copy_as_python_names_the_file(write):
    path = write("def mine(points, cut=0.0):\n    yield Step('', labels=points[:, 0] > cut)")
    script = script_for(Run(clustviz.Table.of_points(POINTS), Setup.of(from_file(path), cut=0.5)))
    assert re.search(rf"clustviz\.run\(values, {re.escape(repr(str(path)))}, cut=0\.5", script)


def test_sys_exit_in_a_function_does_not_end_python():
    def leaving(points):
        yield Step("")
        sys.exit()

    with pytest.raises(InputError, match="called exit"):
        clustviz.run(POINTS, leaving)


def test_a_scene_keeps_the_settings_and_runs_no_code(write, tmp_path, capsys):
    path = write("""
        open(__file__ + ".ran", "w").close()
        def mine(points, cut: float = 0.5):
            yield Step("", labels=points[:, 0] > cut)
    """)
    scene, trace = tmp_path / "a.clustviz", Path(f"{path}.ran")
    clustviz.run(POINTS, path, cut=2).save(scene)
    trace.unlink()
    assert read_scene(scene).scene.setup.values["cut"] == 2
    assert main(["run", str(scene)]) == 2
    assert path.name in capsys.readouterr().err
    with pytest.raises(InputError, match="never runs code"):
        Run(clustviz.Table.of_points(POINTS), Setup.of(str(path))).compute()
    assert not trace.exists()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_template_is_our_kmeans(language):
    namespace = {}
    exec((RESOURCES / "templates" / f"my_kmeans.{language}.txt").read_text("utf-8"), namespace)
    mine = clustviz.run(FAITHFUL, namespace["my_kmeans"], k=4, seed=5)
    ours = clustviz.run(FAITHFUL, "kmeans", n_clusters=4, init="random", n_init=1, seed=5)
    np.testing.assert_array_equal(mine.labels, ours.labels)
    np.testing.assert_allclose(mine.centers, ours.centers)
    assert clustviz.sweep(FAITHFUL, namespace["my_kmeans"], k_max=4).suggested == 2


def test_the_manuals_mean_shift_agrees_with_scikit_learn(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "own-algorithm.md").read_text("utf-8")
    path = tmp_path / "mean_shift.py"
    path.write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], "utf-8")
    points = np.random.default_rng(0).normal(size=(90, 2)) + np.repeat(
        [[0, 0], [7, 0], [0, 8]], 30, 0
    )
    result, reference = clustviz.run(points, path, bandwidth=3), MeanShift(bandwidth=3).fit(points)
    assert adjusted_rand_score(result.labels, reference.labels_) == 1
    np.testing.assert_allclose(
        np.sort(result.centers, 0), np.sort(reference.cluster_centers_, 0), atol=0.1
    )


def test_only_shared_parameters_and_k_carry_over_to_another_algorithm():
    kmeans = Setup.of("kmeans", n_clusters=5, max_iter=7, seed=3, scale="minmax")
    assert kmeans.changed("gmm").given == {"n_components": 5, "seed": 3, "scale": "minmax"}
    assert "n_components" not in kmeans.changed("gmm").changed("pca").given

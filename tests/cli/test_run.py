import csv
import io
import json
import os
import subprocess
import sys
import time

import pytest

import clustviz
from clustviz.cli import main, output
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg


@pytest.fixture
def people(tmp_path):
    path = tmp_path / "people.csv"
    rows = "Ann,150,50\nBo,152,52\nCy,,60\nDi,190,90\nEd,188,93\n"
    path.write_text(f"name,height,weight\n{rows}")
    return str(path)


def python(code, **environment):
    environment = {**os.environ, **environment}
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=environment
    )


def test_json_holds_the_fields_of_the_python_result(people, capsys):
    assert main(["run", people, "kmeans", "--scale", "minmax", "n_clusters=2", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    result = clustviz.run(people, "kmeans", n_clusters=2, scale="minmax")
    assert printed["labels"] == result.labels.tolist()
    assert printed["labels"][2] == -2
    assert (printed["inertia"], printed["n_iter"]) == (result.inertia, result.n_iter)
    assert sorted(printed["centers"]) == [[151, 51], [189, 91.5]]


def test_explain_prints_every_sentence_and_output_keeps_the_rows(people, capsys, tmp_path):
    target = tmp_path / "labels.csv"
    main(
        [
            "run",
            people,
            "kmeans",
            "init=150;190",
            "--columns",
            "height",
            "--explain",
            "--output",
            str(target),
        ]
    )
    printed = capsys.readouterr().out
    result = clustviz.run(people, "kmeans", init=[150, 190], columns=["height"])
    assert all(str(step.message) in printed for step in result.steps)
    rows = list(csv.reader(target.read_text("utf-8-sig").splitlines()))
    assert rows[0] == ["name", "height", "weight", "cluster"]
    assert [row[-1] for row in rows[1:]] == ["0", "0", "-2", "1", "1"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["kmean"], "algorithm must be one of"),
        (["kmeans", "n_clusters=9"], "only 4 distinct points"),
        (["kmeans", "n_clusters"], "NAME=VALUE"),
        (["kmeans", "--columns", "name"], "needs numbers"),
        (["kmeans", "--metric", "cosine"], "K-medoids"),
        (["kmeans", "--output", "no/such/folder.csv"], "Could not write"),
        (["kmeans", "--colour"], "--colour"),
        ([], "ALGORITHM"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(people, capsys, words, cause):
    assert main(["run", people, *words]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_long_work_shows_a_progress_bar_on_a_terminal(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    def work():
        checkpoint(0.5)
        deadline = time.monotonic() + 30
        while "50%" not in sys.stderr.getvalue() and time.monotonic() < deadline:
            time.sleep(0.02)
        return "done"

    monkeypatch.setattr(sys, "stderr", Terminal())
    monkeypatch.setattr(output, "_QUIET_SECONDS", 0)
    assert output.showing_progress(msg("Running"), work) == "done"
    assert "Running:  50%" in sys.stderr.getvalue()


def test_running_needs_no_qt(people):
    code = f"import sys; from clustviz.cli import main; main(['run', {people!r}, 'kmeans'])"
    assert python(f"{code}; print('PySide6' in sys.modules)").stdout.endswith("False\n")


def test_the_window_is_built_before_anything_heavy_is_imported():
    code = "import sys, clustviz; clustviz.show(block=False)"
    heavy = "print([name for name in ('numba', 'scipy', 'pandas') if name in sys.modules])"
    assert python(f"{code}; {heavy}").stdout == "[]\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such libraries")
def test_a_missing_system_library_gives_the_install_line():
    finished = python(
        "import ctypes, sys\n"
        "def missing(name): raise OSError('libxcb-cursor.so.0: cannot open shared object file')\n"
        "from clustviz.cli import main\n"
        "import clustviz.ui.app.launch\n"
        "ctypes.CDLL = missing\n"
        "sys.exit(main([]))"
    )
    assert finished.returncode == 2
    assert "libxcb-cursor.so.0" in finished.stderr
    assert "sudo apt-get install" in finished.stderr

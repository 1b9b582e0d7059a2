"""Full disks, kills and a lack of memory cost a plain message, and never a file."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from clustviz.cli import main, output
from clustviz.core.errors import InputError
from clustviz.core.files import replacing


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("a,b\n1,2\n3,5\n9,9\n")
    return path


def test_a_kill_during_a_save_leaves_the_old_file(table):
    before = table.read_bytes()
    code = (
        "import os, sys; from clustviz.core.files import replacing\n"
        "with replacing(sys.argv[1]) as stream: stream.write(bytes(10**6)); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code, table]).returncode == 9
    assert table.read_bytes() == before


def test_a_write_protected_file_is_not_replaced(table):
    before = table.read_bytes()
    table.chmod(0o444)
    if os.access(table, os.W_OK):
        pytest.skip("an administrator may write to any file")
    with pytest.raises(InputError, match="Permission denied"), replacing(table) as stream:
        stream.write(b"new")
    assert table.read_bytes() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_printing_to_a_full_disk_is_refused_in_one_line(table):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "clustviz", "info", table, "--language", "en"]
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 2
    assert ended.stderr == "clustviz: Could not write the output: No space left on device.\n"


def test_running_out_of_memory_is_a_refusal(table, monkeypatch, capsys):
    monkeypatch.setattr("clustviz.space.Space.matrix", lambda self: np.empty(2**58))
    assert main(["run", str(table), "kmedoids"]) == 2
    assert "not enough memory" in capsys.readouterr().err


def test_a_refusal_cannot_steer_the_terminal(table, capsys):
    table.write_text("a\x1b[2J,b\n1,2\n3,5\n")
    assert main(["run", str(table), "kmeans", "--columns", "c"]) == 2
    assert "a [2J" in capsys.readouterr().err


def test_large_arrays_are_printed_in_pieces_that_join_up(monkeypatch, capsys):
    monkeypatch.setattr(output, "_NUMBERS_AT_ONCE", 4)
    scores = np.arange(15.0).reshape(5, 3)
    output.print_json({"키": scores, "labels": np.arange(9), "gap": np.full(5, np.nan)})
    printed = json.loads(capsys.readouterr().out)
    assert printed == {"키": scores.tolist(), "labels": list(range(9)), "gap": [None] * 5}

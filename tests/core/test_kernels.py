"""Each launch is a new process, as it is for a user."""

import os
import subprocess
import sys

import pytest

from clustviz.core.jit.cache import prune

CALLEE = """
from clustviz.core.jit.kernel import kernel

@kernel
def scaled(x):
    return x * {factor}
"""
SIZES = """
from enum import Enum

OFFSET = {offset}

class Size(Enum):
    LARGE = {large}
"""
CALLER = """
import sys
from pathlib import Path
from numba.core import event
from callee import scaled
from sizes import OFFSET, Size
from clustviz.core.jit import cache
from clustviz.core.jit.kernel import kernel

@kernel
def answer(x):
    return scaled(x) + OFFSET + Size.LARGE.value

import meanwhile
cache.SHIPPED = Path("shipped")
with event.install_recorder("numba:compile") as compilations:
    print(answer(10), "compiled" if compilations.buffer else "loaded")
"""


@pytest.fixture
def launch(tmp_path, pytestconfig):
    def launch(factor=2, offset=1, large=0, meanwhile="", **variables):
        (tmp_path / "sizes.py").write_text(SIZES.format(offset=offset, large=large))
        (tmp_path / "callee.py").write_text(CALLEE.format(factor=factor))
        (tmp_path / "caller.py").write_text(CALLER)
        (tmp_path / "meanwhile.py").write_text(meanwhile)
        paths = {"PYTHONPATH": str(pytestconfig.rootpath), "CLUSTVIZ_HOME": str(tmp_path / "home")}
        command = [sys.executable, "-B", "caller.py"]
        environment = os.environ | paths | variables
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    return launch


def test_a_kernel_is_kept_until_its_callee_changes_or_its_file_is_damaged(launch, tmp_path):
    assert launch() == "21 compiled"
    assert launch() == "21 loaded"
    (file,) = tmp_path.glob("home/cache/kernels/*/answer-*")
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)
    assert launch() == "21 compiled"
    assert launch(factor=3) == "31 compiled"
    assert launch(factor=3, offset=5) == "35 compiled"
    assert launch(factor=3, offset=5, large=100) == "135 compiled"


def test_a_file_that_is_updated_while_the_app_runs_leaves_no_stale_kernel(launch):
    update = f"import pathlib; pathlib.Path('callee.py').write_text({CALLEE.format(factor=3)!r})"
    assert launch(factor=2, meanwhile=update) == "21 compiled"
    assert launch(factor=3) == "31 compiled"


def test_shipped_kernels_serve_another_processor_with_nowhere_to_write(launch, tmp_path):
    launch(NUMBA_CPU_NAME="generic")
    (folder,) = tmp_path.glob("home/cache/kernels/*")
    folder.rename(tmp_path / "shipped")
    blocked = str(tmp_path / "caller.py")
    assert launch(CLUSTVIZ_HOME=blocked) == "21 loaded"
    assert launch(factor=3, CLUSTVIZ_HOME=blocked) == "31 compiled"


def test_only_kernels_that_have_long_been_unused_are_pruned(launch, tmp_path, monkeypatch):
    launch(factor=2)
    launch(factor=3)
    kernels = tmp_path / "home/cache/kernels"
    (kernels / "another-processor").mkdir()
    (kernels / "another-processor/answer").touch()
    for file in kernels.glob("*/*"):
        os.utime(file, (0, 0))
    assert launch(factor=3) == "31 loaded"
    monkeypatch.setenv("CLUSTVIZ_HOME", str(tmp_path / "home"))
    prune()
    assert len(list(kernels.iterdir())) == len(list(kernels.glob("*/*"))) == 1
    assert launch(factor=3) == "31 loaded"

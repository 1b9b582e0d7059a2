import importlib
import os
import pkgutil
import sys
from unittest.mock import Mock

import pytest

import clustviz
from clustviz.core.jit.cache import Store
from clustviz.core.jit.kernel import Kernel
from clustviz.ui.app import precompile
from clustviz.ui.app.precompile_process import PrecompileProcess


def every_kernel():
    names = [module.name for module in pkgutil.walk_packages(clustviz.__path__, "clustviz.")]
    modules = [importlib.import_module(name) for name in names if name != "clustviz.__main__"]
    return {value for m in modules for value in vars(m).values() if isinstance(value, Kernel)}


def with_callees(kernels):
    found = list(kernels)
    for kernel in found:
        named = map(kernel.function.__globals__.get, kernel.function.__code__.co_names)
        found += [value for value in named if isinstance(value, Kernel) and value not in found]
    return set(found)


def test_the_warm_up_reaches_every_kernel_and_is_then_no_longer_due(monkeypatch, tmp_path):
    called, call = set(), Kernel.__call__
    monkeypatch.setattr(Kernel, "__call__", lambda k, *a: called.add(k) or call(k, *a))
    monkeypatch.setattr(Store, "use_shipped", True)
    monkeypatch.setattr(precompile, "own_folder", lambda: tmp_path)
    monkeypatch.setattr(precompile, "prune", pruning := Mock())
    assert precompile.is_due()
    precompile.warm_up()
    pruning.assert_called_once()
    assert not [kernel.function.__name__ for kernel in every_kernel() - with_callees(called)]
    assert not precompile.is_due()


def test_it_is_not_due_where_nothing_can_be_kept(monkeypatch):
    monkeypatch.setenv("CLUSTVIZ_HOME", __file__)
    assert not precompile.is_due()


@pytest.mark.skipif(sys.platform == "win32", reason="reads a POSIX priority")
def test_it_runs_behind_the_window_and_ends_with_it(app, qtbot, monkeypatch, tmp_path):
    monkeypatch.setenv("CLUSTVIZ_HOME", str(tmp_path))
    warming = PrecompileProcess(app.window)
    app.window.frameChanged.emit(app.window.workspace.state)
    qtbot.waitUntil(lambda: warming.process is not None)
    assert os.getpriority(os.PRIO_PROCESS, warming.process.pid) == 19
    qtbot.waitUntil(lambda: any(tmp_path.glob("cache/kernels/*/*-*")), timeout=120_000)
    assert warming.process.poll() is None
    app.window.close()
    assert warming.process.poll() is not None

import os
from pathlib import Path

import pytest

from clustviz.core.messages import set_language

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

# The numbers of every algorithm and measure, the public interface, and the window's basics.
QUICK = (
    "algorithms/*",
    "distance/*",
    "test_interface.py",
    "test_translations.py",
    "ui/test_window.py",
)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only a subset, in under a minute")


def pytest_ignore_collect(collection_path, config):
    if config.getoption("quick") and collection_path.name.startswith("test_"):
        path = collection_path.relative_to(Path(__file__).parent)
        return not any(map(path.match, QUICK))
    return None


@pytest.fixture(autouse=True)
def _as_a_new_user(tmp_path_factory, monkeypatch):
    """In English, and away from the real user's settings. Compiled kernels stay shared."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setattr("clustviz.core.folders.settings", lambda: home)
    monkeypatch.setenv("LANGUAGE", "en")
    yield
    set_language("en")

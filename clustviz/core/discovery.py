"""Finding the modules that declare something, so that adding one needs no edit elsewhere."""

import importlib
import pkgutil
from collections.abc import Iterator
from typing import Any


def declared_in(pattern: str, name: str) -> list[Any]:
    """The value of `name` in each module that matches a pattern such as `clustviz.cli.*`."""
    modules = map(importlib.import_module, _matching(pattern))
    return [getattr(module, name) for module in modules if hasattr(module, name)]


def _matching(pattern: str) -> Iterator[str]:
    parent, _, last = pattern.rpartition(".")
    for package in _matching(parent) if "*" in parent else [parent]:
        folders = getattr(importlib.import_module(package), "__path__", [])
        for module in pkgutil.iter_modules(folders):
            if last in ("*", module.name):
                yield f"{package}.{module.name}"

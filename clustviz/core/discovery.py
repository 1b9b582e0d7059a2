"""Finding the modules of a package, so that adding one needs no edit elsewhere."""

import importlib
import pkgutil
from typing import Any


def declared_in(package: str, name: str, only: str | None = None) -> list[Any]:
    """The value of `name` in each of the package's modules that has one, or in just one module."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    modules = [
        importlib.import_module(f"{package}.{m.name}") for m in found if only in (None, m.name)
    ]
    return [getattr(module, name) for module in modules if hasattr(module, name)]

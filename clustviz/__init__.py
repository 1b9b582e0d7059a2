"""Step through clustering and PCA, forwards and back, with every number explained."""

import importlib
from typing import Any

__version__ = "0.2.0"

# Imported on first use, so that the command line starts quickly and only `show` needs Qt.
_HOMES = {
    "InputError": "core.errors",
    "Table": "data.table",
    "load": "api.inputs",
    "run": "api.running",
    "Result": "api.running",
    "Step": "algorithms.custom.step",
    "distances": "api.measuring",
    "silhouette": "api.judging",
    "sweep": "api.judging",
    "stability": "api.judging",
    "scores": "api.judging",
    "show": "ui.app.launch",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'clustviz' has no attribute {name!r}")
    return getattr(importlib.import_module(f"clustviz.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

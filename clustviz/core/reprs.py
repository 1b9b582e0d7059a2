"""A repr that fits in a line or two of a notebook, however large the arrays inside are."""

from dataclasses import fields
from typing import Any

import numpy as np

_LONGEST_VALUE = 30  # characters


def brief(thing: Any) -> str:
    """The repr of a dataclass. A field with a long value appears by its name alone."""
    parts = []
    for field in fields(thing):
        if field.repr and (value := getattr(thing, field.name)) is not None:
            text = _short(value)
            parts.append(f"{field.name}={text}" if text else field.name)
    return f"<{type(thing).__name__}: {', '.join(parts)}>"


def _short(value: object) -> str | None:
    if isinstance(value, float | np.floating):
        return f"{value:.4g}"
    is_short = isinstance(value, int | str) and len(str(value)) <= _LONGEST_VALUE
    return str(value) if is_short else None

"""Getting text into Qt as text: a column named `age<30` or `R&D` is not markup."""

import html
import re

from clustviz.core.messages import Message

Text = Message | str

_LONGEST_NAME = 32


def shortened(name: str, most: int = _LONGEST_NAME) -> str:
    """On one line of at most so many characters."""
    name = " ".join(name.split())
    return name if len(name) <= most else name[: most - 1] + "…"


def without_remark(title: str) -> str:
    """Such as PC1, for PC1 (73% of the variance)."""
    return re.sub(r" \([^()]*\)$", "", title)


def rich(text: Text) -> str:
    """For places that take HTML."""
    return html.escape(str(text)).replace("\n", "<br>")


def tooltip(text: Text) -> str:
    return f"<qt>{rich(text)}</qt>" if text else ""


def caption(text: Text) -> str:
    """For buttons, menus and tabs, where & marks a shortcut."""
    return str(text).replace("&", "&&")

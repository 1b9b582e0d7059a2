"""Text for people: a template and its values, translated only when it is shown."""

import gettext
import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from pathlib import Path
from typing import Any

RESOURCES = Path(__file__).parent.parent / "resources"
LANGUAGES = {"en": "English", "ko": "한국어"}
_LONGEST_LIST = 8

_catalogue = gettext.NullTranslations()


def set_language(code: str) -> None:
    """Show every message in this language from now on."""
    global _catalogue
    _catalogue = gettext.translation("clustviz", RESOURCES / "locale", [code], fallback=True)


def language() -> str:
    return _catalogue.info().get("language", "en")


@dataclass(frozen=True)
class Message:
    """`str(message)` is the sentence in the current language."""

    template: str
    values: Mapping[str, Any] = field(default_factory=dict, hash=False)
    plural: str | None = None

    def __str__(self) -> str:
        if self.plural is None:
            template = _catalogue.gettext(self.template)
        else:
            template = _catalogue.ngettext(self.template, self.plural, int(self.values["n"]))
        return _Formatter().vformat(template, (), self.values)

    def __repr__(self) -> str:
        try:
            return f"<Message: {self}>"
        except KeyError:  # its values are still to be given
            return f"<Message: {self.template}>"


def msg(template: str, /, **values: Any) -> Message:
    """A translatable message. Values may be numbers, text, messages or lists of those."""
    return Message(template, values)


def plural(one: str, many: str, /, *, n: int, **values: Any) -> Message:
    """A translatable message whose wording depends on the count `n`."""
    return Message(one, {"n": n, **values}, many)


def verbatim(text: str) -> Message:
    """A user's own text, which is shown as it is in every language."""
    return Message("{text}", {"text": text})


def number(value: float, digits: int = 4) -> str:
    """A number as a person would write it: a few significant digits, and no needless exponent."""
    if isinstance(value, Integral) or 10**digits <= abs(value) < 1e12:
        return f"{value:,.0f}"
    return f"{value + 0.0:,.{digits}g}"  # adding zero turns -0 into 0


def told_apart(*values: float) -> tuple[str, ...]:
    """Numbers with just enough digits to differ, so that nothing "falls from 5 to 5"."""
    spellings = (tuple(number(value, digits) for value in values) for digits in range(4, 13))
    return max(spellings, key=lambda texts: len(set(texts)))


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec:
            return format(value, format_spec)
        if isinstance(value, Real):
            return number(value)  # type: ignore[arg-type]
        if isinstance(value, list | tuple):
            shown = ", ".join(self.format_field(item, "") for item in value[:_LONGEST_LIST])
            rest = len(value) - _LONGEST_LIST
            return str(msg("{items} and {n} more", items=shown, n=rest)) if rest > 0 else shown
        return str(value)

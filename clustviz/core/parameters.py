"""A parameter is declared once; the form, the command line and validation derive from that."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.core.typed_lists import items_of

Values = Mapping[str, Any]

_TRUE, _FALSE = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


@dataclass(frozen=True)
class Parameter:
    """A default of None means "worked out from the data unless the user sets it"."""

    name: str
    label: Message
    help: Message
    default: Any
    _: KW_ONLY
    advanced: bool = False  # folded away in the form
    replaces: str | None = None  # a parameter that cannot be set together with this one
    applies: Callable[[Values], bool] = lambda values: True  # else the form disables it

    def parse(self, value: Any) -> Any:
        """The checked value, from Python or from command-line text."""
        raise NotImplementedError

    def refusal(self, value: Any, expected: Message) -> InputError:
        return self.complaint(
            msg(
                "{name} must be {expected}, not “{value}”.",
                expected=expected,
                value=str(value)[:60],
            )
        )

    def complaint(self, message: Message) -> InputError:
        """An error in which `{name}` is the label in the window, and the typed name elsewhere."""
        shown, typed = (
            replace(message, values={**message.values, "name": name})
            for name in (self.label, self.name)
        )
        return InputError(shown, typed=typed)


def _as_number(value: Any) -> float:
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


@dataclass(frozen=True)
class Integer(Parameter):
    low: int = 1
    high: int = 1_000_000

    def parse(self, value: Any) -> int:
        parsed = _as_number(value)
        if not (self.low <= parsed <= self.high and parsed.is_integer()):
            expected = msg("a whole number from {low} to {high}", low=self.low, high=self.high)
            raise self.refusal(value, expected)
        return int(parsed)


@dataclass(frozen=True)
class Number(Parameter):
    low: float = 0.0
    high: float = math.inf
    above_low: bool = False  # `low` itself is not allowed
    slider: tuple[float, float] | None = None  # the useful range, on a logarithmic slider

    def parse(self, value: Any) -> float:
        parsed = _as_number(value)
        if not self.low <= parsed <= self.high or (self.above_low and parsed == self.low):
            raise self.refusal(value, self._expected())
        return parsed

    def _expected(self) -> Message:
        if (self.low, self.high) == (-math.inf, math.inf):
            return msg("a number")
        if self.high < math.inf:
            return msg("a number from {low} to {high}", low=self.low, high=self.high)
        if self.above_low:
            return msg("a number above {low}", low=self.low)
        return msg("a number of at least {low}", low=self.low)


@dataclass(frozen=True)
class Boolean(Parameter):
    def parse(self, value: Any) -> bool:
        text = str(value).lower()
        if text not in (*_TRUE, *_FALSE):
            raise self.refusal(value, msg("one of {options}", options="true | false"))
        return text in _TRUE


@dataclass(frozen=True)
class Choice(Parameter):
    options: Mapping[str, Message]

    def parse(self, value: Any) -> Any:
        if not isinstance(value, str) or value.lower() not in self.options:
            raise self.refusal(value, msg("one of {options}", options=" | ".join(self.options)))
        return value.lower()


@dataclass(frozen=True)
class ChoiceOrPoints(Choice):
    """A named option, or points. Each is a row's name, or coordinates in the original units.

    As text, they read `A,D` or `0,1;5,2` or `(0, 1), (5, 2)`.
    """

    counted_by: str  # the parameter that says how many points there are

    def parse(self, value: Any) -> Any:
        if isinstance(value, str) and not re.search(r"[\d,;]", value):
            return super().parse(value)
        return self.parse_points(value)

    def parse_points(self, value: Any) -> tuple[Any, ...]:
        items = split_points(value) if isinstance(value, str) else np.array(value, object, ndmin=1)
        points = tuple(map(_name_or_coordinates, items))
        places = [point for point in points if isinstance(point, tuple)]
        are_numbers = all(place and np.isfinite(place).all() for place in places)
        if not points or not are_numbers or len(set(map(len, places))) > 1:
            raise self.refusal(
                value, msg("names of rows, or points that all have the same number of coordinates")
            )
        return points


@dataclass(frozen=True)
class ChoiceOrRows(ChoiceOrPoints):
    """A named option, or rows of the table, each by its name or by its position from 0."""

    def parse_points(self, value: Any) -> tuple[str | int, ...]:
        rows = items_of(value)
        if isinstance(value, str):
            rows = [row.strip("[]") for row in rows]
            rows = [int(row) if row.isdecimal() else row for row in rows if row]
        if not rows or not all(isinstance(row, str | Integral) for row in rows):
            raise self.refusal(value, msg("names of rows, or their positions from 0"))
        return tuple(str(row) if isinstance(row, str) else int(row) for row in rows)


def split_points(text: str) -> list[str | list[str]]:
    """Each point is a name or a list of coordinates. Brackets or semicolons group coordinates."""
    if re.search(r"[(\[]", text):
        found = re.findall(r"[(\[]([^()\[\]]*)[)\]]|([^,;()\[\]\s][^,;()\[\]]*)", text)
        return [name.strip() or inside.split(",") for inside, name in found]
    points: list[str | list[str]] = []
    for part in filter(str.strip, text.split(";")):
        cells = items_of(part)
        are_names = all(math.isnan(_as_number(cell)) for cell in cells)
        points += filter(None, cells) if are_names else [cells]
    return points


def _name_or_coordinates(item: Any) -> str | tuple[float, ...]:
    return str(item) if isinstance(item, str) else tuple(map(_as_number, items_of(item)))


SEED = Integer(
    "seed",
    msg("Seed"),
    msg("The same seed gives the same random choices."),
    0,
    low=0,
    high=2**32 - 1,
)


def resolve(parameters: Iterable[Parameter], given: Values, owner: Message) -> dict[str, Any]:
    """Every parameter's value: the given ones checked, the others at their defaults."""
    declared = {parameter.name: parameter for parameter in parameters}
    values = {name: parameter.default for name, parameter in declared.items()}
    for name, value in given.items():
        if name not in declared:
            raise InputError(
                msg(
                    "{owner} has no parameter “{name}”. It takes: {names}.",
                    owner=owner,
                    name=name,
                    names=", ".join(declared) or msg("none"),
                )
            )
        if value is None:
            continue
        parameter = declared[name]
        values[name] = parameter.parse(value)
        if isinstance(parameter, ChoiceOrPoints) and isinstance(values[name], tuple):
            counter = declared[parameter.counted_by]
            values[counter.name] = counter.parse(given.get(counter.name) or len(values[name]))
        if replaced := parameter.replaces:
            if given.get(replaced) is not None:
                raise InputError(msg("Set {one} or {other}, not both.", one=replaced, other=name))
            values[replaced] = None
    return values

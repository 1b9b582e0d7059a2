"""Declares a parameter for each argument in the signature of a user's function."""

import ast
import inspect
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from clustviz.algorithms.contract import N_CLUSTERS
from clustviz.algorithms.custom.calling import SUPPLIED, points_parameter, type_of
from clustviz.core.errors import InputError
from clustviz.core.messages import msg, verbatim
from clustviz.core.parameters import SEED, Boolean, Choice, Integer, Number, Parameter
from clustviz.data import preparation

COUNT_NAMES = ("n_clusters", "k", "K")  # such a parameter is the number of clusters

# They are given beside an algorithm's parameters: to `clustviz.run`, or by the window.
_RESERVED = {
    *(parameter.name for parameter in preparation.PARAMETERS),
    *("algorithm", "at", "block", "columns", "data", "exclude", "gesture", "metric", "self"),
}
_LARGEST_INTEGER = 10**9


@dataclass(frozen=True)
class Text(Parameter):
    def parse(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class AnyValue(Parameter):
    """Text such as `0.5` or `[1, 2]` is read as Python would read it, and other text stays text."""

    def parse(self, value: Any) -> Any:
        if isinstance(value, str):
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                return ast.literal_eval(value)
        return value


@dataclass(frozen=True)
class OneOf(Choice):
    """A Literal or an Enum. The setting is the option's name, which a scene can store."""

    meanings: Mapping[str, Any]  # each option's value in the code

    def parse(self, value: Any) -> str:
        text = _option_name(value)
        spellings = {str(getattr(v, "value", v)): name for name, v in self.meanings.items()}
        spellings |= {name.lower(): name for name in self.meanings}
        found = text if text in self.meanings else spellings.get(text, spellings.get(text.lower()))
        if found is None:
            raise self.refusal(value, msg("one of {options}", options=" | ".join(self.options)))
        return found

    def argument(self, option: str) -> Any:
        meaning = self.meanings[option]
        return option if isinstance(meaning, Enum) else meaning


def settings_in(signature: inspect.Signature) -> list[inspect.Parameter]:
    """The arguments that the user sets."""
    supplied = (*SUPPLIED, points_parameter(signature))
    return [
        argument
        for name, argument in signature.parameters.items()
        if name not in supplied
        and argument.kind not in (argument.VAR_POSITIONAL, argument.VAR_KEYWORD)
    ]


def parameter_for(argument: inspect.Parameter) -> Parameter:
    """A default that does not fit the form is declared as None, so the function uses its own."""
    if argument.name in _RESERVED:
        raise name_is_taken(argument.name)
    parameter = _without_default(argument)
    if isinstance(argument.default, bool | int | float | str | Enum):
        with suppress(InputError):
            default = parameter.parse(argument.default)
            return replace(parameter, default=default)
    if isinstance(parameter, Integer):  # the spin box shows "auto" just below its lowest value
        return replace(parameter, low=max(parameter.low, 0))
    return parameter


def name_is_taken(name: str) -> InputError:
    return InputError(msg("Rename the parameter “{name}”: clustviz uses that name.", name=name))


def untyped_parameter(name: str) -> Parameter:
    return parameter_for(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY))


def _without_default(argument: inspect.Parameter) -> Parameter:
    name, kind = argument.name, type_of(argument)
    common = name, verbatim(name), msg("The parameter {name} of your function.", name=name), None
    if name == SEED.name:
        return SEED
    if isinstance(kind, type) and issubclass(kind, Enum):
        return _one_of(common, list(kind))
    if get_origin(kind) is Literal:
        return _one_of(common, list(get_args(kind)))
    if name in COUNT_NAMES and kind in (int, argument.empty):
        return Integer(*common, high=N_CLUSTERS.high)
    if argument.annotation is not argument.empty and kind is int:  # `radius=1` may well take 0.5
        return Integer(*common, low=-_LARGEST_INTEGER, high=_LARGEST_INTEGER)
    if kind is float:
        return Number(*common, low=-math.inf)
    return {bool: Boolean, str: Text}.get(kind, AnyValue)(*common)


def _one_of(common: tuple[Any, ...], options: list[Any]) -> OneOf:
    meanings = {_option_name(option): option for option in options}
    name, label, about, default = common
    return OneOf(name, label, about, default, {key: verbatim(key) for key in meanings}, meanings)


def _option_name(option: Any) -> str:
    return option.name if isinstance(option, Enum) else str(option)

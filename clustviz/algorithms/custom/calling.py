"""Calls a user's generator function, in whichever thread or process has been chosen for it."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from typing import Any, get_args

import numpy as np

from clustviz.algorithms.custom.checking import CheckedStep, StepChecker
from clustviz.algorithms.custom.errors import error_at, error_from
from clustviz.core.arrays import Floats, frozen
from clustviz.core.errors import InputError
from clustviz.core.jobs import Cancelled
from clustviz.core.messages import msg

Function = Callable[..., Iterator[object]]

SUPPLIED = ("space", "rng")  # parameters with these names are filled in by clustviz


@dataclass(frozen=True, eq=False)
class Arguments:
    points: Floats
    seed: int
    values: dict[str, Any]  # an Enum's member is given by its name


def signature_of(function: Function) -> inspect.Signature:
    """With annotations that are written as text evaluated, if they all can be."""
    with suppress(Exception):
        return inspect.signature(function, eval_str=True)
    return inspect.signature(function)


def points_parameter(signature: inspect.Signature) -> str | None:
    """The first parameter takes the points, whatever its name, unless it is `space` or `rng`."""
    first = next(iter(signature.parameters), None)
    if first in SUPPLIED:
        return "points" if "points" in signature.parameters else None
    return first


def type_of(parameter: inspect.Parameter) -> Any:
    """Its annotation without `| None`, or else the type of its default."""
    annotation = parameter.annotation
    if annotation is parameter.empty or isinstance(annotation, str):
        return type(parameter.default)
    options = get_args(annotation)
    return next(o for o in options if o is not type(None)) if type(None) in options else annotation


def checked_steps(
    function: Function, filename: str, arguments: Arguments, space: object
) -> Iterator[CheckedStep]:
    """Any failure of the function becomes a CodeError that names a line of `filename`."""
    checker = StepChecker(arguments.points)
    try:
        steps = _call(function, arguments, space)
        for step in steps:
            line = _paused_at(steps, filename)
            try:
                checked = checker.check(step, line)
            except InputError as problem:
                mistake = error_at(filename, line, problem.message)
                break
            yield checked
        else:
            return
    except (GeneratorExit, KeyboardInterrupt, Cancelled):
        raise
    except BaseException as exception:  # such as SystemExit, which must not end clustviz
        raise error_from(exception, filename) from exception
    raise mistake


def _call(function: Function, arguments: Arguments, space: object) -> Iterator[object]:
    signature = signature_of(function)
    values = {**arguments.values, "space": space, "rng": np.random.default_rng(arguments.seed)}
    if name := points_parameter(signature):
        values[name] = frozen(arguments.points.copy())
    positional, named = [], {}
    for name, parameter in signature.parameters.items():
        value, kind = values.get(name, parameter.default), type_of(parameter)
        if isinstance(kind, type) and issubclass(kind, Enum) and type(value) is str:
            value = kind[value]
        if parameter.kind in (parameter.POSITIONAL_ONLY, parameter.VAR_POSITIONAL):
            positional += [] if value is parameter.empty else [value]
        elif name in values:
            named[name] = value
    steps = function(*positional, **named)
    if not isinstance(steps, Iterator):
        raise InputError(msg("The function must yield its steps, not return a result."))
    return steps


def _paused_at(steps: object, filename: str) -> int | None:
    """The line of the `yield` that was just reached, following any `yield from` in this file."""
    line = None
    while inspect.isgenerator(steps) and steps.gi_frame:
        if steps.gi_frame.f_code.co_filename == filename:
            line = steps.gi_frame.f_lineno
        steps = steps.gi_yieldfrom
    return line

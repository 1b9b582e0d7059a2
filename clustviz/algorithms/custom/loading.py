"""Makes an Algorithm of a user's file or function. Only running that Algorithm runs their code."""

import inspect
import os
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from clustviz.algorithms.contract import Algorithm, Story
from clustviz.algorithms.custom.calling import Arguments, Function, signature_of
from clustviz.algorithms.custom.errors import error_at
from clustviz.algorithms.custom.form import (
    COUNT_NAMES,
    OneOf,
    name_is_taken,
    parameter_for,
    settings_in,
    untyped_parameter,
)
from clustviz.algorithms.custom.importing import SourceFile
from clustviz.algorithms.custom.source import find_algorithm
from clustviz.algorithms.custom.story import record
from clustviz.algorithms.custom.supervising import Output, run_file, run_function
from clustviz.core.errors import InputError, could_not_open
from clustviz.core.messages import Message, msg, verbatim
from clustviz.core.parameters import SEED, Integer, Parameter, Values
from clustviz.distance.measures import Measure
from clustviz.distance.precomputed import needs_coordinates
from clustviz.space import Space

# The name of a user's algorithm ends in one of these, so it is never that of a built-in one.
FILE_SUFFIX, FUNCTION_SUFFIX = ".py", "()"

_LARGEST_FILE = 10**6  # bytes


@dataclass(frozen=True, kw_only=True)
class CustomAlgorithm(Algorithm):
    code: str = ""
    first_line: int = 1  # the number that the first line of `code` has in its file
    path: Path | None = None  # None for a function that was given in Python


class CodeNotChosen(InputError):
    """A scene names a user's algorithm, which runs only after the user has chosen its file."""


def is_custom_name(name: object) -> bool:
    return isinstance(name, str) and name.lower().endswith((FILE_SUFFIX, FUNCTION_SUFFIX))


def is_code(given: object) -> bool:
    """Whether a caller has given a function, or the path of a Python file."""
    is_path = isinstance(given, str | os.PathLike)
    return callable(given) or (is_path and str(given).lower().endswith(FILE_SUFFIX))


def load(given: Any) -> CustomAlgorithm:
    return from_function(given) if callable(given) else from_file(Path(given))


def from_file(path: Path) -> CustomAlgorithm:
    path = path.absolute()
    text = read_code(path)
    function, docstring, signature = find_algorithm(text, str(path))
    runner = partial(run_file, SourceFile(path, text, function))
    return _declare(path.name, function, docstring, signature, runner, code=text, path=path)


def from_function(function: Function) -> CustomAlgorithm:
    inner = inspect.unwrap(function.func if isinstance(function, partial) else function)
    name = getattr(inner, "__name__", type(inner).__name__)
    filename = inner.__code__.co_filename if hasattr(inner, "__code__") else name
    lines: list[str] = []
    first_line = 1
    with suppress(OSError, TypeError):  # a function typed at the prompt has no source
        lines, first_line = inspect.getsourcelines(inner)
    return _declare(
        name + FUNCTION_SUFFIX,
        name,
        inspect.getdoc(inner),
        signature_of(function),
        partial(run_function, function, filename),
        code="".join(lines),
        first_line=first_line,
    )


def not_chosen(name: str, settings: Iterable[str]) -> CustomAlgorithm:
    """Stands in for the algorithm that a scene names. It keeps the settings, and runs nothing."""
    reason = msg(
        "This scene uses your own algorithm, {name}. A scene never runs code by itself, "
        "so choose that file to run it.",
        name=name,
    )
    if name.endswith(FUNCTION_SUFFIX):
        reason = msg(
            "This scene uses the Python function {name}. A scene never runs code by itself, "
            "so choose a file that defines it.",
            name=name,
        )

    def refuse(space: Space, seed: int, /, **values: Any) -> Story:
        raise CodeNotChosen(reason)

    parameters = tuple(map(untyped_parameter, settings))
    return _algorithm(name, name, verbatim(""), refuse, parameters)


def read_code(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            content = stream.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise could_not_open(path, error) from error
    if len(content) > _LARGEST_FILE:
        raise error_at(str(path), None, msg("An algorithm's file must be at most 1 MB."))
    try:
        return decode_source(content)
    except (SyntaxError, UnicodeError) as error:
        raise error_at(str(path), None, msg("Save the file in the UTF-8 encoding.")) from error


def _declare(
    name: str,
    function: str,
    docstring: str | None,
    signature: inspect.Signature,
    runner: Callable[[Arguments, Space], Output],
    **source: Any,
) -> CustomAlgorithm:
    arguments = settings_in(signature)
    parameters = tuple(map(parameter_for, arguments))
    required = [argument.name for argument in arguments if argument.default is argument.empty]

    def run(space: Space, seed: int, /, **values: Any) -> Story:
        if missing := [name for name in required if values[name] is None]:
            raise InputError(msg("Set a value for {names}, which has no default.", names=missing))
        given = {
            parameter.name: parameter.argument(value) if isinstance(parameter, OneOf) else value
            for parameter in parameters
            if (value := values[parameter.name]) is not None
        }
        with closing(runner(Arguments(space.prepared.points, seed, given), space)) as output:
            return (yield from record(output, space))

    names = signature.parameters
    counts = [p.name for p in parameters if p.name in COUNT_NAMES and isinstance(p, Integer)]
    first_paragraph = " ".join((docstring or "").split("\n\n")[0].split())
    return _algorithm(
        name,
        function,
        verbatim(first_paragraph) if first_paragraph else msg("Your own algorithm."),
        run,
        parameters,
        check_compatible=partial(_check_compatible, function, signature),
        takes_metric="space" in names,
        is_random=lambda values: "rng" in names and SEED.name not in names,
        count=next(iter(counts), None),
        **source,
    )


def _algorithm(
    name: str,
    label: str,
    summary: Message,
    run: Callable[..., Story],
    parameters: tuple[Parameter, ...],
    **more: Any,
) -> CustomAlgorithm:
    """It has no pseudocode, because the window shows the code itself."""
    return CustomAlgorithm(
        name, verbatim(label), summary, 0, run, parameters, lambda measure, values: (), **more
    )


def _check_compatible(
    function: str, signature: inspect.Signature, measure: Measure, values: Values
) -> InputError | None:
    if not measure.has_coordinates and "space" not in signature.parameters:
        return needs_coordinates(verbatim(function))
    clashes = [p.name for p in measure.parameters if p.name in signature.parameters]
    return name_is_taken(clashes[0]) if clashes else None

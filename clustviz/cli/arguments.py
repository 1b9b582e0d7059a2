"""The arguments that several commands share."""

import argparse
import csv
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from clustviz.cli.output import showing_progress
from clustviz.core.errors import InputError
from clustviz.core.messages import LANGUAGES, Message, msg
from clustviz.core.overwriting import require_distinct_files
from clustviz.core.parameters import SEED, Choice, Parameter
from clustviz.data import preparation, reading
from clustviz.data.reading.options import OPTIONS
from clustviz.data.table import Table
from clustviz.distance.measures import METRIC

_SETTINGS = (METRIC, *preparation.PARAMETERS, SEED)
_READING = {option.name for option in OPTIONS}
_ARGPARSE_ERRORS = {  # argparse makes them in English only
    r"the following arguments are required: (?P<names>.*)": msg("Missing arguments: {names}"),
    r"unrecognized arguments: (?P<names>.*)": msg("Unknown arguments: {names}"),
    r"argument (?P<name>\S+): expected one argument": msg("{name} needs a value"),
    r"argument (?P<name>\S+): ignored explicit argument .*": msg("{name} takes no value"),
    r"argument (?P<name>\S+): invalid [\w ]+: (?P<value>'.*?').*": msg("{name} cannot be {value}"),
}


def usage_error(problem: Message | str, command: str) -> InputError:
    return InputError(msg("{problem}. See “{command} --help”.", problem=problem, command=command))


class OutputPath(str):
    """The type of an argument that names a file to write."""


class Parser(argparse.ArgumentParser):
    def __init__(self, *, add_help: bool = True, **options: Any) -> None:
        super().__init__(
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
            add_help=False,
            **options,
        )
        self._negative_number_matcher = re.compile(r"-\.?\d")  # so that -99,999 is a value
        self._plain = self.add_argument_group(str(msg("Arguments")))
        self._flags = self.add_argument_group(str(msg("Options")))
        if add_help:
            self._flags.add_argument(
                "-h", "--help", action="help", help=str(msg("Print this help."))
            )

    def format_help(self) -> str:
        return super().format_help().replace("usage", str(msg("Usage")), 1)

    def error(self, message: str) -> NoReturn:
        problem: Message | str = message
        for pattern, translatable in _ARGPARSE_ERRORS.items():
            if found := re.fullmatch(pattern, message):
                problem = replace(translatable, values=found.groupdict())
        raise usage_error(problem, self.prog)

    def add(self, name: str, meaning: Message | str, **options: Any) -> None:
        group = self._flags if name.startswith("-") else self._plain
        group.add_argument(name, help=str(meaning).replace("%", "%%"), **options)


@dataclass(frozen=True)
class Command:
    name: str
    summary: Message
    declare: Callable[[Parser], None]
    act: Callable[[argparse.Namespace], None]


def protect_inputs(arguments: argparse.Namespace) -> None:
    """Before any work, refuse an output that another argument names as a file to read."""
    words = [word for word in vars(arguments).values() if isinstance(word, str)]
    outputs = [word for word in words if isinstance(word, OutputPath)]
    inputs = [word for word in words if not isinstance(word, OutputPath) and os.path.isfile(word)]  # noqa: PTH113
    require_distinct_files(inputs, outputs)


def add_language(parser: Parser) -> None:
    parser.add(
        "--language", msg("The language of messages and documents."), choices=list(LANGUAGES)
    )


def add_json(parser: Parser) -> None:
    parser.add(
        "--json", msg("Print the result as JSON, for other programs to read."), action="store_true"
    )


def add_file(parser: Parser, **options: Any) -> None:
    parser.add("file", msg("The file to read."), metavar="FILE", **options)
    _add_flags(parser, OPTIONS)


def add_settings(parser: Parser, *, seeded: bool = True) -> None:
    parser.add("values", msg("Parameters, such as n_clusters=4."), metavar="NAME=VALUE", nargs="*")
    parser.add("--exclude", msg("Rows to leave out, by name or by position from 0."), metavar="A,B")
    parser.add("--columns", msg("The columns to use, separated by commas."), metavar="A,B")
    _add_flags(parser, [setting for setting in _SETTINGS if seeded or setting is not SEED])
    parser.set_defaults(seed=None)


def describe(parameter: Parameter) -> str:
    options = f" ({' | '.join(parameter.options)})" if isinstance(parameter, Choice) else ""
    default = "" if parameter.default is None else f" [{parameter.default}]"
    return f"{parameter.help}{options}{default}"


def _add_flags(parser: Parser, parameters: Iterable[Parameter]) -> None:
    for parameter in parameters:
        spellings = dict.fromkeys([parameter.name.replace("_", "-"), parameter.name])
        first, *others = (f"--{name}" for name in spellings)
        parser.add(first, describe(parameter))
        for other in others:
            parser.add(other, argparse.SUPPRESS)


def _given_flags(arguments: argparse.Namespace, parameters: Iterable[Parameter]) -> dict[str, Any]:
    values = {parameter.name: getattr(arguments, parameter.name) for parameter in parameters}
    return {name: value for name, value in values.items() if value is not None}


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """From flags such as --header 2, or from pairs such as header=2."""
    pairs = (pair.partition("=") for pair in getattr(arguments, "values", ()))
    return _given_flags(arguments, OPTIONS) | {name: v for name, _, v in pairs if name in _READING}


def read_table(arguments: argparse.Namespace, *, sample_photo: bool = False) -> Table:
    def read() -> Table:
        if sample_photo:
            return reading.read_source(reading.for_window(arguments.file, **options))
        return reading.read(arguments.file, **options)

    options = reading_options(arguments)
    return showing_progress(msg("Reading"), read)


def settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for the Python interface."""
    values = _given_flags(arguments, _SETTINGS)
    if arguments.exclude is not None:
        values["exclude"] = arguments.exclude
    for pair in arguments.values:
        name, equals, value = pair.partition("=")
        if not equals or name in ("data", "algorithm"):
            raise InputError(msg("“{text}” is not a parameter in the form NAME=VALUE.", text=pair))
        if name not in _READING:
            values[name] = value
    if names := values.pop("columns", arguments.columns):
        values["columns"] = [name.strip() for name in next(csv.reader([names]))]
    return values

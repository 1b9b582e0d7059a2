"""Finds the algorithm in a file, and its signature, without running any of the file."""

import ast
import inspect
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from typing import Any, Literal

from clustviz.algorithms.custom.errors import error_at, error_from, remember_source
from clustviz.core.messages import msg

_TYPES = {kind.__name__: kind for kind in (int, float, bool, str)}
_UNKNOWN = object()  # an expression whose value only running the file would give


def find_algorithm(text: str, filename: str) -> tuple[str, str | None, inspect.Signature]:
    """The name, docstring and signature of the last generator function."""
    remember_source(filename, text)
    try:
        module = ast.parse(text, filename)
        compile(module, filename, "exec")  # this finds more mistakes, such as a stray `return`
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise error_from(error, filename) from error
    generators = [
        node for node in module.body if isinstance(node, ast.FunctionDef) and any(_yields(node))
    ]
    if not generators:
        reason = msg("There is no function that yields steps. Add yield clustviz.Step(...) to one.")
        raise error_at(filename, None, reason)
    function = generators[-1]
    return function.name, ast.get_docstring(function), _signature(function.args, _names(module))


def _yields(node: ast.AST) -> Iterator[bool]:
    for child in ast.iter_child_nodes(node):
        yield isinstance(child, ast.Yield | ast.YieldFrom)
        if not isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            yield from _yields(child)


def _signature(arguments: ast.arguments, names: dict[str, Any]) -> inspect.Signature:
    positional = [*arguments.posonlyargs, *arguments.args]
    no_defaults = [None] * (len(positional) - len(arguments.defaults))
    defaults = [*no_defaults, *arguments.defaults, *arguments.kw_defaults]
    parameters = []
    for argument, default in zip([*positional, *arguments.kwonlyargs], defaults, strict=True):
        annotation = _value(argument.annotation, names)
        if isinstance(annotation, str):
            annotation = names.get(annotation, _UNKNOWN)
        parameter = inspect.Parameter(argument.arg, inspect.Parameter.KEYWORD_ONLY)
        if annotation is not _UNKNOWN:
            parameter = parameter.replace(annotation=annotation)
        if default is not None:
            parameter = parameter.replace(default=_value(default, names))
        parameters.append(parameter)
    return inspect.Signature(parameters)


def _names(module: ast.Module) -> dict[str, Any]:
    """The file's constants, type aliases and Enums."""
    names: dict[str, Any] = dict(_TYPES)
    for node in module.body:
        if isinstance(node, ast.ClassDef):
            if any(ast.unparse(base).endswith("Enum") for base in node.bases):
                names[node.name] = _enum(node, names)
        else:
            names |= _assigned(node, names)
    return names


def _enum(node: ast.ClassDef, names: dict[str, Any]) -> Any:
    members = {
        name: name if value is _UNKNOWN else value
        for statement in node.body
        for name, value in _assigned(statement, names).items()
        if not name.startswith("_")
    }
    return Enum(node.name, members)


def _assigned(node: ast.stmt, names: dict[str, Any]) -> dict[str, Any]:
    match node:
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
            return {name: _value(value, names)}
    return {}


def _value(node: ast.expr | None, names: dict[str, Any]) -> Any:
    match node:
        case None:
            return _UNKNOWN
        case ast.Name(name):
            return names.get(name, _UNKNOWN)
        case ast.Attribute(owner, member):
            return getattr(_value(owner, names), "__members__", {}).get(member, _UNKNOWN)
        case ast.BinOp(kind, ast.BitOr(), ast.Constant(None)):
            return _value(kind, names)
        case ast.Subscript(generic, inner) if ast.unparse(generic).endswith("Optional"):
            return _value(inner, names)
        case ast.Subscript(generic, inner) if ast.unparse(generic).endswith("Literal"):
            options = _value(inner, names)
            return _UNKNOWN if options is _UNKNOWN else Literal[options]
    with suppress(ValueError, TypeError):
        return ast.literal_eval(node)
    return _UNKNOWN

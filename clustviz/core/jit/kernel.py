"""The decorator for hot loops: compiled by numba on first use, and cached on disk."""

import sys
from collections.abc import Callable, Iterator
from enum import EnumType
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast, overload

import numpy as np

from clustviz.core.jit.cache import Store, digest

F = TypeVar("F", bound=Callable[..., Any])


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(
    *, reorder: bool = ..., inline: bool = ..., allocate: bool = ...
) -> Callable[[F], F]: ...
def kernel(
    function: Any = None, /, *, reorder: bool = False, inline: bool = False, allocate: bool = False
) -> Any:
    """Compile a function to machine code that runs on one thread without the GIL.

    `reorder` lets sums be regrouped, so that they vectorise. `inline` pastes the body into the
    kernels that call it. Only with `allocate` may it make or return arrays: the others count no
    references, which would otherwise dominate small calls.
    """
    if function is None:
        return lambda function: Kernel(function, reorder, inline, allocate)
    return Kernel(function)


class Kernel:
    """Stands in for numba's dispatcher, so that importing a module does not import numba."""

    def __init__(
        self,
        function: Callable[..., Any],
        reorder: bool = False,
        inline: bool = False,
        allocate: bool = False,
    ) -> None:
        self.function = function
        for module in function.__module__, __name__:
            _as_imported(module)
        self._options: dict[str, Any] = {
            "nogil": True,
            "error_model": "numpy",
            "no_cfunc_wrapper": True,
            "fastmath": {"reassoc", "contract"} if reorder else False,
            "forceinline": inline,
            "_nrt": allocate,
        }

    def __call__(self, *arguments: Any) -> Any:
        return self._for_python(*arguments)

    @property
    def _numba_type_(self) -> Any:
        """How numba recognises this object when another kernel calls it."""
        return self._for_kernels._numba_type_

    @cached_property
    def _for_python(self) -> Any:
        import numba

        dispatcher = numba.njit(**self._options)(self.function)
        dispatcher._cache = Store(self.function.__name__, _sources(self.function.__module__))
        return dispatcher

    @cached_property
    def _for_kernels(self) -> Any:
        """Without the code that unpacks Python's arguments, which is slow to compile.

        It needs no cache, as it becomes part of its callers.
        """
        import numba

        options = self._options | {"no_cpython_wrapper": True}
        dispatcher = numba.njit(**options)(self.function)
        template_for = dispatcher.get_call_template
        dispatcher.get_call_template = lambda types, named: template_for(_widened(types), named)
        return dispatcher


def _widened(types: tuple[Any, ...]) -> tuple[Any, ...]:
    """One copy of a kernel serves for every width of integer, and for every constant."""
    import numba

    narrow = {*numba.types.signed_domain, numba.uint32}
    return tuple(numba.int64 if numba.types.unliteral(t) in narrow else t for t in types)


@cache
def _sources(module: str) -> str:
    """A digest of all that the module's kernels are compiled from.

    numba copies a constant's value into the machine code, so imported constants count too.
    """
    modules = [module, __name__]
    constants: list[object] = []
    for name in modules:
        for used in _globals_of_kernels(sys.modules[name]):
            home = used.function.__module__ if isinstance(used, Kernel) else name
            if home not in modules:
                modules.append(home)
            if isinstance(used, int | float | str | tuple):
                constants.append(used)
            elif isinstance(used, np.ndarray):
                constants.append(used.tobytes())
            elif isinstance(used, EnumType):
                constants.append(dict(used.__members__))
            elif isinstance(used, type):  # the fields of a named tuple are reached by position
                constants.append(getattr(used, "_fields", ()))
    return digest(module, constants, *map(_as_imported, sorted(modules)))


@cache
def _as_imported(module: str) -> bytes:
    """Its file. That is read early, as after an update it no longer holds the running code."""
    return Path(cast(str, sys.modules[module].__file__)).read_bytes()


def _globals_of_kernels(module: ModuleType) -> Iterator[object]:
    """The global values that its kernels name, and the types of their arguments."""
    for value in list(vars(module).values()):
        if isinstance(value, Kernel) and value.function.__module__ == module.__name__:
            yield from value.function.__annotations__.values()
            names = value.function.__code__.co_names
            for used in (vars(module).get(name) for name in names):
                if isinstance(used, ModuleType):  # as in `formulas.GOWER`
                    yield from (vars(used).get(name) for name in names)
                yield used

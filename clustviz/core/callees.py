"""Compiling a kernel that only other kernels call, as far as its callers need and no further.

numba would optimise it and make machine code of it, with all that it calls. Each caller does that
again, so a chain of five would be worked through five times.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Unfinished(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class CalleeCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx  # a copy, for this compilation alone
        self.state.library = _Unfinished(context.codegen(), function.__qualname__)
        # The entry point only serves as a key, and must be a built-in that equals no other.
        context.get_executable = lambda *_: [].copy
        return super().compile_extra(function)

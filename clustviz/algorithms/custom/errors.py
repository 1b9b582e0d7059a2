"""Mistakes in a user's code, reported with their line."""

import linecache
import traceback
from pathlib import Path

from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg

_LONGEST_REASON = 400  # characters


class CodeError(InputError):
    line: int | None = None


def error_at(filename: str, line: int | None, reason: Message | str) -> CodeError:
    file = Path(filename).name
    if line is None:
        return CodeError(msg("{name}: {reason}", name=file, reason=reason))
    error = CodeError(
        msg(
            "{file}, line {line:d}: {reason}{code}",
            file=file,
            line=line,
            reason=reason,
            code=f"\n    {linecache.getline(filename, line).strip()[:_LONGEST_REASON]}".rstrip(),
        )
    )
    error.line = line
    return error


def error_from(exception: BaseException, filename: str) -> CodeError:
    """Names the innermost line of this file that the exception passed through."""
    if isinstance(exception, SyntaxError) and exception.filename == filename:
        return error_at(filename, exception.lineno, f"{type(exception).__name__}: {exception.msg}")
    frames = traceback.walk_tb(exception.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == filename]
    reason: Message | str = f"{type(exception).__name__}: {exception}"[:_LONGEST_REASON]
    if isinstance(exception, InputError):
        reason = exception.message
    elif isinstance(exception, SystemExit):
        reason = msg("The code called exit(). To end the algorithm, use return.")
    elif isinstance(exception, ValueError) and "read-only" in str(exception):
        reason = msg("The points are read-only. Change a copy of them: points.copy().")
    return error_at(filename, lines[-1] if lines else None, reason)


def remember_source(filename: str, source: str) -> None:
    """Make errors quote the text that was run, even if the file has changed since."""
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)

"""The command line. A module here that declares `COMMAND` is a subcommand."""

import ctypes
import errno
import io
import locale
import os
import stat
import sys
from collections.abc import Sequence
from contextlib import suppress

from clustviz.cli import window
from clustviz.cli.arguments import Command, Parser, add_language, protect_inputs
from clustviz.cli.output import print_notes
from clustviz.core.discovery import declared_in
from clustviz.core.errors import NO_MEMORY, InputError, reason_for
from clustviz.core.messages import Message, msg, set_language

_BAD_INPUT, _INTERRUPTED = 2, 130
_UTF8_PAGE = 65001


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=_encoding_for(stream), errors="backslashreplace")
    try:
        _dispatch(list(sys.argv[1:] if argv is None else argv))
        print(end="", flush=True)  # so that a full disk is met here, and not at exit
    except InputError as error:
        return _refuse(error.typed)
    except MemoryError:
        return _refuse(NO_MEMORY)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except OSError as error:
        if not _is_closed_pipe(error) and error.errno != errno.ENOSPC:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit flushes it
        if error.errno == errno.ENOSPC:  # a closed pipe, as with `| head`, is no fault
            return _refuse(msg("Could not write the output: {reason}.", reason=reason_for(error)))
    return 0


def _encoding_for(stream: io.TextIOWrapper) -> str:
    """UTF-8, except into a Windows pipe, which PowerShell reads in the console's code page."""
    if sys.platform == "win32" and _is_pipe(stream):
        page = ctypes.windll.kernel32.GetConsoleOutputCP()  # 0 without a console
        return "utf-8" if page in (0, _UTF8_PAGE) else f"cp{page}"
    return "utf-8"


def _is_pipe(stream: io.TextIOWrapper) -> bool:
    with suppress(OSError):  # a stream in memory has no file
        return stat.S_ISFIFO(os.fstat(stream.fileno()).st_mode)
    return False


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _refuse(reason: Message) -> int:
    print_notes(f"clustviz: {reason}".split("\n"))
    return _BAD_INPUT


def _dispatch(words: list[str]) -> None:
    system = os.environ.get("LANGUAGE") or locale.setlocale(locale.LC_CTYPE)
    set_language(system[:2].lower())  # ko_KR, or Korean_Korea on Windows
    early = Parser(prog="clustviz", add_help=False)
    add_language(early)
    chosen, words = early.parse_known_args(words)
    if chosen.language:
        set_language(chosen.language)

    # A command need not wait for the others to be imported, nor need a bare window.
    found = [window.COMMAND]
    if words and words[0].isidentifier():
        found = declared_in(f"{__name__}.{words[0]}", "COMMAND")
    if words and words[0] not in [command.name for command in found]:
        found = declared_in(f"{__name__}.*", "COMMAND")
    commands: dict[str, Command] = {command.name: command for command in found}
    name = words.pop(0) if words and words[0] and words[0] in commands else ""
    command = commands[name]
    parser = Parser(prog=f"clustviz {name}".strip(), description=str(command.summary))
    command.declare(parser)
    add_language(parser)
    if not name:
        parser.epilog = "\n".join(
            f"clustviz {c.name:<10} {c.summary}" for c in commands.values() if c.name
        )
    arguments = parser.parse_intermixed_args(words, chosen)
    protect_inputs(arguments)
    command.act(arguments)

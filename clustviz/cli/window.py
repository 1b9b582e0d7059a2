"""`clustviz [FILE]`: the window."""

from argparse import Namespace

from clustviz import __version__
from clustviz.cli.arguments import Command, Parser, add_file, reading_options
from clustviz.core.messages import msg


def _declare(parser: Parser) -> None:
    add_file(parser, nargs="?")
    parser.add("--version", msg("Print the version."), action="version", version=__version__)


def _act(arguments: Namespace) -> None:
    from clustviz.ui.app.launch import open_window

    open_window(arguments.file, reading_options(arguments), arguments.language)


COMMAND = Command("", msg("Step through clustering and PCA in a window."), _declare, _act)

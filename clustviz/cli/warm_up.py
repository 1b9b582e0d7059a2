"""`clustviz warm-up`: compile everything now."""

from argparse import Namespace

from clustviz.cli.arguments import Command
from clustviz.cli.output import showing_progress
from clustviz.core.messages import msg


def _act(arguments: Namespace) -> None:
    from clustviz.ui.app.precompile import warm_up

    showing_progress(msg("Compiling"), warm_up)


COMMAND = Command(
    "warm-up",
    msg("Compile every algorithm now, so that no first run has to wait."),
    lambda parser: None,
    _act,
)

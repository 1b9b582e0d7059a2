"""`clustviz exercises`: a different sheet for every student, with the answers."""

from argparse import Namespace
from pathlib import Path

from clustviz.api.publishing import renderer
from clustviz.cli.arguments import Command, Parser, describe
from clustviz.cli.output import printable, showing_progress
from clustviz.core.messages import msg
from clustviz.core.parameters import SEED
from clustviz.handouts.exercises.sheets import exercise_set, report_of_set
from clustviz.handouts.exercises.variants import COUNT, KINDS, TOPIC


def _declare(parser: Parser) -> None:
    parser.add("kind", " | ".join(KINDS), metavar="KIND")
    parser.add("folder", msg("The folder for the sheets, answers and tables."), metavar="FOLDER")
    for setting in (COUNT, SEED):
        parser.add(f"--{setting.name}", describe(setting), metavar="N", default=setting.default)


def _act(arguments: Namespace) -> None:
    from tqdm import tqdm

    kind, folder = KINDS[TOPIC.parse(arguments.kind)], Path(arguments.folder)
    count, seed = COUNT.parse(arguments.count), SEED.parse(arguments.seed)
    handout = showing_progress(msg("Running"), lambda: exercise_set(kind, folder, count, seed))
    # Qt draws on the main thread only, so this part cannot go through `showing_progress`.
    pictures = handout.pictures
    with tqdm(desc=str(msg("Drawing…")), total=len(pictures), leave=False, disable=None) as bar:
        drawn = renderer().draw(pictures, lambda done: bar.update(done - bar.n))
    showing_progress(msg("Writing"), lambda: renderer().write(handout, drawn))
    print(printable(report_of_set(folder, count)))


COMMAND = Command(
    "exercises", msg("Make question sheets to do by hand, with their answers."), _declare, _act
)

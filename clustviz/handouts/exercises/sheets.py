"""A set of exercises as files: question sheets, answer keys, tables and answers.json."""

import json
import os
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from string import ascii_lowercase

from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg, plural
from clustviz.documents import Block, Content, Heading, NumberStyle, Request, Table, Text
from clustviz.documents.files import make_folder, write_bytes
from clustviz.handouts.draft import Draft, Handout, Part
from clustviz.handouts.exercises.grid import blank_grid
from clustviz.handouts.exercises.kind import NAMES, Kind, Problem
from clustviz.handouts.exercises.variants import variants

QUESTIONS, ANSWERS, ANSWER_LIST = "questions.pdf", "answers.pdf", "answers.json"

_BLANK = "_" * 26


def exercise_set(kind: Kind, folder: Path, count: int, seed: int) -> Handout:
    """It refuses a folder where a file would be overwritten."""
    numbers = [f"{n:0{max(2, len(str(count)))}}" for n in range(1, count + 1)]
    _require_free_names(folder, [QUESTIONS, ANSWERS, ANSWER_LIST, *(f"{n}.csv" for n in numbers)])
    problems = dict(zip(numbers, variants(kind, seed), strict=False))
    questions: list[Part] = []
    answers: list[Part] = []
    for done, (number, problem) in enumerate(problems.items()):
        checkpoint(done / count)
        values = {"topic": kind.label, "number": number}
        questions += _question_sheet(msg("{topic}: exercise {number}", **values), problem)
        answers += _answer_key(msg("{topic}: answer to exercise {number}", **values), problem)
    files = {folder / f"{number}.csv": _as_csv(each) for number, each in problems.items()}
    files[folder / ANSWER_LIST] = _as_json(problems)
    return Handout(
        {
            folder / ANSWERS: Draft(msg("{topic}: answers", topic=kind.label), answers),
            folder / QUESTIONS: Draft(msg("{topic}: exercises", topic=kind.label), questions),
        },
        {path: partial(write_bytes, content=text.encode()) for path, text in files.items()},
        folder,
    )


def report_of_set(folder: Path, count: int) -> Message:
    return plural(
        "{n} exercise and its answer are in {folder}.",
        "{n} exercises and their answers are in {folder}.",
        n=count,
        folder=folder,
    )


def question(problem: Problem) -> Iterator[Block]:
    yield Text((msg("Here are {n} points.", n=len(problem.points)), " ", problem.given))
    rows: list[list[Content]] = [
        [axis, *map(NumberStyle(), values)]
        for axis, values in zip("xy", problem.points.T, strict=True)
    ]
    yield Table([msg("Point"), *NAMES[: len(problem.points)]], rows)
    for letter, task in zip(ascii_lowercase, problem.tasks, strict=False):
        yield Text((f"({letter}) ", task))


def _question_sheet(title: Message, problem: Problem) -> Iterator[Block]:
    yield Heading(title, 0)
    yield Text(msg("Name: {blank}    Student number: {blank}", blank=_BLANK))
    yield Heading(msg("Question"), 2)
    yield from question(problem)
    yield Text(msg("Plot the points on the grid, and show your working."))
    yield blank_grid()


def _answer_key(title: Message, problem: Problem) -> Iterator[Part]:
    yield Heading(title, 0)
    yield from question(problem)
    for stage in problem.solution(Request(), level=2):
        yield from stage


def _as_csv(problem: Problem) -> str:
    rows = (f"{name},{x:g},{y:g}\n" for name, (x, y) in zip(NAMES, problem.points, strict=False))
    return "".join(["name,x,y\n", *rows])


def _as_json(problems: Mapping[str, Problem]) -> str:
    """One line for each variant."""
    entries = (
        {
            "file": f"{number}.csv",
            "algorithm": problem.solved_by,
            "settings": problem.settings,
            "answer": problem.answer(),
        }
        for number, problem in problems.items()
    )
    lines = (json.dumps(entry, default=lambda array: array.tolist()) for entry in entries)
    return "[\n" + ",\n".join(lines) + "\n]\n"


def _require_free_names(folder: Path, names: list[str]) -> None:
    if taken := [name for name in names if os.path.lexists(folder / name)]:
        raise InputError(
            msg(
                "{folder} already holds {names}. Nothing is overwritten, so choose another folder.",
                folder=folder,
                names=taken,
            )
        )
    if make_folder(folder):  # only as a trial, so that cancelling leaves nothing behind
        folder.rmdir()

"""A worked solution: the question, the working of every step with a figure, and the answer."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg
from clustviz.data.matrix import Content
from clustviz.data.working import preparation
from clustviz.distance.measures import METRIC, PRECOMPUTED
from clustviz.distance.working import distances
from clustviz.documents import Heading, Request, Text
from clustviz.handouts.answer import answer
from clustviz.handouts.draft import Draft, Part, Picture, Subject, section
from clustviz.handouts.inputs import data_table, describe_data, settings_table
from clustviz.quality.working import silhouettes
from clustviz.scene.run import Run

_MOST_POINTS = 16  # a textbook exercise, in which every point is written about
_MOST_STEPS = 48
_FIRST_STEPS, _LAST_STEPS = 6, 2  # of a run that is too long to write out
_MOST_FRAMES = 24  # of one step


def solution(subject: Subject, request: Request) -> Draft:
    run, request = subject.run, replace(request, most=_MOST_POINTS, is_handout=True)
    labels = run.compute().labels
    quality = () if labels is None else silhouettes(run.prepare(), labels, request)
    return Draft(
        msg("{algorithm}: worked solution", algorithm=run.setup.algorithm.label),
        [
            *section(msg("Question"), _question(subject, request)),
            *(part for stage in stages(subject, request, level=1) for part in stage),
            *section(msg("Silhouette"), quality),
        ],
    )


def stages(subject: Subject, request: Request, level: int) -> list[list[Part]]:
    """The preparation, the distances, each step and the answer, each under its heading."""
    run = subject.run
    space, setup = run.prepare(), run.setup
    found = [section(msg("Preparation"), preparation(space.prepared, request), level)]
    needs_coordinates = setup.algorithm.check_compatible(PRECOMPUTED, setup.values)
    # A method with centres never uses the matrix, but an unusual measure still needs explaining.
    needs_matrix = not needs_coordinates or setup.metric != METRIC.default
    is_in_question = space.given is not None and space.given.content is Content.DISTANCES
    if setup.algorithm.takes_metric and needs_matrix and not is_in_question:
        found.append(section(msg("Distances"), distances(space, request), level))
    if start := run.timeline[0].working:
        found.append(section(msg("Start"), start(request), level))
    found += _steps(subject, request, level)
    conclusion: list[Part] = [*answer(run, request)]
    if run.compute().tree is not None:
        conclusion.append(Picture(subject, msg("The dendrogram."), page="dendrogram"))
    found.append(section(msg("Answer"), conclusion, level))
    return [stage for stage in found if stage]


def _question(subject: Subject, request: Request) -> Iterator[Part]:
    run = subject.run
    task = msg("Apply the algorithm with the settings below, and show the working.")
    yield Text((describe_data(run), " ", task))
    yield from data_table(run, request)
    yield settings_table(run)
    yield from (Text(note, note=True) for note in run.prepare().notes)
    yield Picture(subject, run.timeline[0].message, frame=0)


def _steps(subject: Subject, request: Request, level: int) -> Iterator[list[Part]]:
    ends = subject.run.timeline.step_ends().tolist()
    count = len(ends) - 1
    is_small = len(subject.run.prepare()) <= request.most
    skipped = range(0)
    if count > (_MOST_STEPS if is_small else _FIRST_STEPS + _LAST_STEPS + 1):
        skipped = range(_FIRST_STEPS + 1, count - _LAST_STEPS + 1)
    for step, (before, last) in enumerate(pairwise(ends), 1):
        if step not in skipped:
            checkpoint()
            frames = range(before + 1, last + 1)
            # The figure may fall on the next page, so its caption says where it belongs.
            caption = msg("After step {n}.", n=step), " ", subject.run.timeline[last].message
            yield [
                *_step(subject.run, step, frames, request, level),
                Picture(subject, caption, last),
            ]
        elif step == skipped[0]:
            title = msg("Steps {first} to {last}", first=step, last=skipped[-1])
            yield section(title, [Text(msg("These steps are left out to save space."))], level)


def _step(run: Run, step: int, frames: range, request: Request, level: int) -> Iterator[Part]:
    timeline = run.timeline
    most = _MOST_FRAMES if len(run.prepare()) <= request.most else 4
    shown = list(frames) if len(frames) <= most else [*frames[:2], frames[-1]]
    actions = [(str(a), list(g)) for a, g in groupby(shown, lambda i: timeline.phase(i).action)]
    if len(actions) == 1:
        yield Heading(msg("Step {n}: {action}", n=step, action=actions[0][0]), level)
    else:
        yield Heading(msg("Step {n}", n=step), level)
    if len(shown) < len(frames):
        note = msg("Of its {n} small steps, the first two and the last are shown.", n=len(frames))
        yield Text(note, note=True)
    for action, indices in actions:
        parts: list[Part] = []
        for index in indices:
            frame = timeline[index]
            working = list(frame.working(request)) if frame.working else []
            if working:
                parts += working
            elif index != frames[-1]:  # the last frame's sentence is the figure's caption
                parts.append(Text(frame.message))
        title = action[:1].upper() + action[1:]
        yield from section(title, parts, level + 1) if len(actions) > 1 else parts

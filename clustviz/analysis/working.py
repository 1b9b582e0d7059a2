"""A run's working: the preparation and distances, then its frames, and lastly the silhouette."""

from collections.abc import Iterable, Iterator
from typing import Any

from clustviz.core.messages import Message, msg
from clustviz.core.timeline import Frame, Phase
from clustviz.data.working import preparation
from clustviz.distance.working import distances
from clustviz.documents import Block, Formula, Heading, Math, Request, Text
from clustviz.quality.working import silhouettes
from clustviz.scene.run import Run

_MOST_FRAMES = 14  # of one whole step
_LEVEL = 2


def before_steps(run: Run, request: Request) -> Iterator[Block]:
    """The preparation, and the distances if the algorithm measures any."""
    space = run.prepare()
    yield from _section(msg("Preparation"), preparation(space.prepared, request))
    if run.setup.algorithm.takes_metric:
        yield from _section(msg("Distances"), distances(space, request))


def after_steps(run: Run, request: Request) -> Iterator[Block]:
    """The silhouette, once the run has found clusters."""
    if run.outcome and run.outcome.labels is not None:
        yield from _section(
            msg("Silhouette"), silhouettes(run.prepare(), run.outcome.labels, request)
        )


def of_frames(run: Run, frames: range, request: Request) -> list[Block]:
    """The frames of one step, with what comes before the run's first frame or after its last."""
    listed = frames if len(frames) <= _MOST_FRAMES else frames[-1:]
    blocks = list(before_steps(run, request)) if frames[0] == 0 else []
    for index in listed:
        frame, phase = run.timeline[index], run.timeline.phase(index)
        steps = list(frame.working(request) if frame.working else _in_words(frame, phase))
        if index == 0 and blocks and not frame.working:
            continue
        is_new = index == listed[0] or phase != run.timeline.phase(index - 1)
        action = str(phase.action)
        blocks += _section(action[:1].upper() + action[1:], steps) if is_new else steps
    if blocks and len(listed) < len(frames):
        note = msg("This is the last of the {n} small steps that make up this step.", n=len(frames))
        blocks.append(Text(note, note=True))
    if frames[-1] == len(run.timeline) - 1:
        blocks += after_steps(run, request)
    return blocks


def _in_words(frame: Frame[Any], phase: Phase) -> Iterator[Block]:
    """For a step that nobody would calculate by hand."""
    yield Text(frame.message)
    if phase.formula:
        yield Formula(Math(phase.formula))


def _section(title: Message | str, blocks: Iterable[Block]) -> list[Block]:
    body = list(blocks)
    return [Heading(title, _LEVEL), *body] if body else []

"""A bookmark says which frame to show of a run that may not have been computed yet."""

from collections.abc import Callable

import numpy as np

from clustviz.core.timeline import Timeline
from clustviz.playback.state import PlayerState

Bookmark = Callable[[Timeline], int]


def the_end(timeline: Timeline) -> int:
    return max(0, len(timeline) - 1)


def at_index(index: int) -> Bookmark:
    """This frame, counted from the end if negative, or else the nearest one that exists."""

    def find(timeline: Timeline) -> int:
        length = len(timeline)
        return max(0, length + index) if index < 0 else min(index, length - 1)

    return the_end if index == -1 else find


def same_stage(state: PlayerState) -> Bookmark:
    """The frame that corresponds to this one, such as the second update or the end."""
    if state.is_last:
        return the_end

    def find(timeline: Timeline) -> int:
        phase = state.phase.name
        earlier_in_phase = int(np.searchsorted(state.run.timeline.frames_of(phase), state.index))
        candidates = timeline.frames_of(phase)
        return int(candidates[min(earlier_in_phase, len(candidates) - 1)]) if len(candidates) else 0

    return find

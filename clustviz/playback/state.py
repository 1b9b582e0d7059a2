"""The state that the Player emits."""

from dataclasses import dataclass
from typing import TypeVar

from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.timeline import LEFT_OUT, READY, Frame, Phase, unassigned
from clustviz.scene.projection import Projection
from clustviz.scene.run import Run

Detail = TypeVar("Detail")


@dataclass(frozen=True, eq=False)
class PlayerState:
    """There is no frame until the run has made one, and no projection without data.

    A run that failed has an error, and also a frame if it had taken steps before.
    """

    run: Run
    projection: Projection | None = None
    frame: Frame[object] | None = None
    index: int = 0
    error: InputError | None = None
    is_partial: bool = False  # the run is still computing, so more frames may follow

    @property
    def detail(self) -> object:
        return self.frame.detail if self.frame else None

    def detail_as(self, kind: type[Detail]) -> Detail:
        """The frame's detail, for a view that is only offered for this kind."""
        assert isinstance(self.detail, kind)
        return self.detail

    @property
    def phase(self) -> Phase:
        return self.run.timeline.phase(self.index) if self.frame else READY

    @property
    def is_last(self) -> bool:
        at_end = self.index == len(self.run.timeline) - 1
        return self.frame is not None and at_end and not self.is_partial

    @property
    def labels(self) -> Ints:
        """Lined up with the table's rows; `frame.labels` has one for each point."""
        if self.frame is None:
            return unassigned(len(self.run.table))
        return self.run.prepare().prepared.per_row(self.frame.labels, LEFT_OUT)

"""How the picture follows PCA: to the origin, and then turned onto the components."""

from dataclasses import replace

from clustviz.algorithms.pca.story import Principal, Stage
from clustviz.core.messages import Message, msg
from clustviz.scene.projection import Projection, on_axes
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.state.switch import Switch

TURN = Switch("turn", msg("Turn to the components"), default=True)


def picture_of_step(context: DrawContext, may_turn: bool) -> Projection:
    """A reconstruction is shown on the data's own axes, apart from the first one's line."""
    detail, shown = context.detail_as(Principal), context.projection
    analysis, space = detail.analysis, shown.space
    on_columns = analysis.prepared.keeps_columns and not shown.is_on_components
    can_turn = may_turn and (shown.box or on_columns) and len(analysis.variances) > 1
    is_collapsing = detail.stage is Stage.RECONSTRUCTED and detail.used == 1 < analysis.kept
    if can_turn and context.shows(TURN) and (detail.stage is Stage.PROJECTED or is_collapsing):
        return space.memo("turned", None, lambda: on_axes(space, (1, 2)))
    if not on_columns or detail.stage in (Stage.READY, Stage.RECONSTRUCTED):
        return shown

    def title(name: Message | str) -> Message:
        if analysis.prepared.scale == "none":
            return msg("{name}, centred", name=name)
        return msg("{name}, centred and scaled", name=name)

    centred = space.memo("centred", shown, lambda: shown.centred(analysis.axes.mean, title))
    is_arriving = detail.stage is Stage.CENTRED and shown.box is None
    return replace(centred, came_from=shown.positions) if is_arriving else centred

"""Finding the tools and the overlays that other modules declare."""

from functools import cache

from clustviz.core.discovery import declared_in
from clustviz.playback.state import PlayerState
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.canvas.tool import Tool

TOOLS: list[type[Tool]] = sorted(
    (tool for tools in declared_in("clustviz.ui.tools.*", "TOOLS") for tool in tools),
    key=lambda tool: tool.rank,
)


@cache
def all_overlays() -> dict[type, type[Overlay]]:
    """By the type of detail that each draws. Imported on first use, like the pages."""
    declared = declared_in("clustviz.ui.views.*.overlay", "OVERLAYS")
    return {overlay.detail: overlay for overlays in declared for overlay in overlays}


def overlay_for(state: PlayerState) -> type[Overlay]:
    return all_overlays().get(type(state.detail), Overlay) if state.frame else Overlay

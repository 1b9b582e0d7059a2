"""Something that can be drawn or not, such as the grid. The scene remembers it by name."""

from dataclasses import dataclass

from clustviz.core.messages import Message


@dataclass(frozen=True)
class Switch:
    name: str
    label: Message
    default: bool = False
    planar: bool = False  # true only where the plane is the whole space

"""Undo and redo, as a list of scenes, each with the document that it belongs to."""

from collections.abc import Hashable
from typing import NamedTuple

from clustviz.scene.document import Document
from clustviz.scene.scene import Scene

_MOST_SCENES = 1000
_MOST_CELLS = 100_000_000  # 800 MB, counting once the columns that scenes share


class Entry(NamedTuple):
    scene: Scene
    document: Document


class History:
    def __init__(self, scene: Scene) -> None:
        self._entries = [Entry(scene, Document(scene))]
        self._position = 0
        self._gesture: Hashable = None

    @property
    def scene(self) -> Scene:
        return self._entries[self._position].scene

    @property
    def document(self) -> Document:
        return self._entries[self._position].document

    @property
    def documents(self) -> set[Document]:
        return {entry.document for entry in self._entries}

    @property
    def can_undo(self) -> bool:
        return self._position > 0

    @property
    def can_redo(self) -> bool:
        return self.undone is not None

    @property
    def undone(self) -> Entry | None:
        """What redo would bring back."""
        return next(iter(self._entries[self._position + 1 :]), None)

    def push(
        self, scene: Scene, gesture: Hashable = None, document: Document | None = None
    ) -> None:
        """Scenes pushed in a row with the same gesture, such as one drag, undo as one."""
        continues = gesture is not None and gesture == self._gesture
        entry = Entry(scene, document or self.document)
        place = self._position if continues else self._position + 1
        self._entries[place:] = [entry]
        self._gesture = gesture
        del self._entries[:-_MOST_SCENES]
        while len(self._entries) > 2 and self._cells() > _MOST_CELLS:
            del self._entries[0]
        self._position = len(self._entries) - 1

    def amend(self, scene: Scene) -> None:
        """Change the scene without adding an undo step."""
        self._entries[self._position] = Entry(scene, self.document)

    def forget_earlier(self) -> None:
        del self._entries[: self._position]
        self._position = 0

    def undo(self) -> None:
        if self.can_undo:
            self._position -= 1
        self._gesture = None

    def redo(self) -> None:
        if self.can_redo:
            self._position += 1
        self._gesture = None

    def _cells(self) -> int:
        tables = {entry.scene.table for entry in self._entries}
        return sum(len(column.values) for column in {c for t in tables for c in t.columns})

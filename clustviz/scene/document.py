"""One piece of work: what it last was on disk, and whether leaving it would lose anything."""

from dataclasses import dataclass
from pathlib import Path

from clustviz.data.generators import Generated
from clustviz.data.reading.options import Source
from clustviz.data.table import Table
from clustviz.scene.scene import Scene

FileVersion = tuple[int, int] | None  # its time and size, or None if there is no such file


@dataclass(eq=False)
class Document:
    """Opening anything starts a new document, and every edit of it belongs to that document."""

    kept: Scene | None  # as it was opened or last saved; None if that version is gone
    path: Path | None = None  # its scene file
    version: FileVersion = None  # of that file, when this document read or wrote it
    points_unlocked: bool = False  # the user has allowed dragging in a loaded table

    def is_unsaved(self, scene: Scene) -> bool:
        """Whether it holds data or settings that opening it again would not bring back."""
        return self._is_edited(scene) or self._has_other_settings(scene) or self._is_pasted(scene)

    def would_lose_work(self, scene: Scene, next_table: Table) -> bool:
        """Like `is_unsaved`, for a move to another table.

        Trying settings on one table after another is browsing, unless they belong to a scene
        file. Pasted cells are not lost by reading them again.
        """
        return (
            self._is_edited(scene)
            or (self.path is not None and self._has_other_settings(scene))
            or (self._is_pasted(scene) and origin_of(next_table) != origin_of(scene.table))
        )

    def _is_edited(self, scene: Scene) -> bool:
        kept = self.kept
        if kept is None or (scene.names, scene.report.writing) != (kept.names, kept.report.writing):
            return True
        return (scene.table, scene.new_rows) != (kept.table, kept.new_rows)

    def _has_other_settings(self, scene: Scene) -> bool:
        return self.kept is None or scene.panes != self.kept.panes

    def _is_pasted(self, scene: Scene) -> bool:
        return self.path is None and isinstance(origin_of(scene.table), str)


def origin_of(table: Table) -> Path | str | None:
    """The file or the pasted text that a table was read from."""
    return table.source.origin if isinstance(table.source, Source) else None


def file_source(table: Table) -> Source | None:
    """How a table was read, if that was from a file."""
    source = table.source
    return source if isinstance(source, Source) and isinstance(source.origin, Path) else None


def is_drawing(table: Table) -> bool:
    """Whether its points were drawn, generated or given as bare coordinates, and not loaded."""
    is_bare = table.source is None and table.same_units and not table.notes
    return is_bare or isinstance(table.source, Generated)


def version_of(path: Path) -> FileVersion:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size

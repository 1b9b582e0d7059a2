"""Writing a lesson as a TOML file, with a folder beside it that holds each stop's scene."""

import json
import secrets
from contextlib import suppress
from pathlib import Path

from clustviz.core.errors import could_not_write
from clustviz.documents.files import write_bytes
from clustviz.lessons.lesson import Lesson, Stop
from clustviz.lessons.reader import MOST_BYTES, too_large
from clustviz.scene.snapshot import SCENE_SUFFIX, Snapshot
from clustviz.scene.storage import write_scene

_NAME_LENGTH = 12
_OUR_SCENES = "stop-" + "[0-9a-f]" * _NAME_LENGTH + SCENE_SUFFIX


def scenes_folder(path: Path) -> Path:
    return path.with_name(f"{path.stem}-scenes")


class LessonWriter:
    """No scene file is ever rewritten, so a failure leaves the earlier lesson whole."""

    def __init__(self) -> None:
        self._names: dict[int, tuple[Snapshot, str]] = {}  # by id; holding it keeps the id unique

    def write(self, lesson: Lesson) -> None:
        folder = scenes_folder(lesson.path)
        scenes = [folder / self._name_of(stop.place) for stop in lesson.stops]
        parts = [f"title = {_toml(lesson.title)}\n", *map(_entry, lesson.stops, scenes)]
        content = "\n".join(parts).encode("utf-8", "replace")
        if len(content) > MOST_BYTES:
            raise too_large(lesson.path)
        try:
            folder.mkdir(exist_ok=True)
        except OSError as error:
            raise could_not_write(folder, error) from error
        for stop, scene in zip(lesson.stops, scenes, strict=True):
            if not scene.exists():
                write_scene(scene, stop.place)
        write_bytes(lesson.path, content)
        _remove_unused_scenes(folder)

    def _name_of(self, place: Snapshot) -> str:
        name = f"stop-{secrets.token_hex(_NAME_LENGTH // 2)}{SCENE_SUFFIX}"
        return self._names.setdefault(id(place), (place, name))[1]


def _entry(stop: Stop, scene: Path) -> str:
    """It sets all that could carry over, so that stops can be moved and removed freely."""
    fields = {
        "data": {"file": f"{scene.parent.name}/{scene.name}"},
        "step": stop.step,
        "fine": "auto" if stop.fine is None else stop.fine,
        "tool": stop.tool,
        "select": [row + 1 for row in stop.selected] or None,
        "controls": list(stop.controls) or None,
        "text": stop.text,
        "formula": stop.formula or None,
        "try": stop.task or None,
    }
    lines = (f"{key} = {_toml(value)}\n" for key, value in fields.items() if value is not None)
    return "[[stop]]\n" + "".join(lines)


def _toml(value: object) -> str:
    """TOML writes strings, numbers and lists as JSON does, except for the DEL character."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")


def _remove_unused_scenes(folder: Path) -> None:
    """A copy of the lesson beside it may still use some."""
    with suppress(OSError):
        lessons = [path.read_bytes() for path in folder.parent.glob("*.toml") if path.is_file()]
        for scene in folder.glob(_OUR_SCENES):
            if not any(scene.name.encode() in lesson for lesson in lessons):
                scene.unlink()

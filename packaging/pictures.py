"""Draw the pictures of the README and the manual again, from the scenes in pictures.toml.

.venv/bin/python packaging/pictures.py
"""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from PySide6.QtTest import QTest

import clustviz
from clustviz.core.messages import set_language
from clustviz.lessons.lesson import Stop
from clustviz.lessons.reader import read_lesson
from clustviz.playback.worker import Worker
from clustviz.ui.app.launch import application
from clustviz.ui.export.pictures import render
from clustviz.ui.lessons.course import vocabulary

SCENES = Path(__file__).resolve().with_suffix(".toml")
ROOT = SCENES.parents[1]
WINDOW_SIZE, ANIMATION_SIZE = (1366, 768), (960, 540)
_GLIDE_MS = 800


def draw_window(stop: Stop, path: Path) -> None:
    window = clustviz.show(block=False)
    window.resize(*WINDOW_SIZE)
    window.course.preview(stop)
    for _ in range(3):  # a finished run starts its page's work, and then points glide
        QTest.qWait(_GLIDE_MS)
        while any(worker.busy for worker in window.findChildren(Worker)):
            QTest.qWait(20)
    window.grab().save(str(path))
    window.close()


def main() -> None:
    application()
    set_language("en")
    for stop in read_lesson(SCENES, vocabulary()).stops:
        path = ROOT / str(stop.text)
        if path.suffix == ".gif":
            render(stop.snapshot(), path, *ANIMATION_SIZE, chart=True, dark=False)
        else:
            draw_window(stop, path)
        print(f"{path.relative_to(ROOT)}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with (
        tempfile.TemporaryDirectory() as empty,  # so that your theme and text size do not show
        patch("clustviz.core.folders.settings", lambda: Path(empty)),
    ):
        main()

"""`clustviz --self-test`: the installed program works its own window, in the current folder."""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat
import xlsxwriter
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QFontMetrics, QImage
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.core.document import Formula
from clustviz.data.generators import generate
from clustviz.data.samples import sample
from clustviz.lessons.reader import shipped
from clustviz.playback.worker import Worker
from clustviz.scene.projection import TSNE
from clustviz.ui.app.manual import Manual
from clustviz.ui.pages.working import WorkingPage
from clustviz.ui.panels.chart_tabs import all_pages

_PATIENCE = 300  # seconds
_NAMES: list[Any] = ["키", "몸무게"]
_ROWS: list[list[Any]] = [[150.5, 50], [152, 52], [155, 49], [180, 80], [183, 82], [179, 85]]


class SelfTest:
    def __init__(self) -> None:
        self.faults: list[object] = []
        sys.excepthook = self._note_fault
        sys.addaudithook(self._watch_network)
        self.window = clustviz.show(block=False)
        self.workspace = self.window.workspace
        self.workspace.refused.connect(self.faults.append)
        self._wait(lambda: self.workspace.state.frame)

    def algorithms(self) -> None:
        self.workspace.open_table(generate("blobs", count=1500))  # so many are stamped
        for name in ALGORITHMS:
            self.workspace.change(algorithm=name)
            self._wait()
            for action in ("step", "step", "finish"):
                self._trigger(action)
            assert self.workspace.state.is_last, name
            self._show_every_page()
        self.workspace.change(algorithm="kmeans")
        for _ in range(2):
            self.workspace.toggle_comparison()
            self._wait()

    def files(self) -> None:
        with xlsxwriter.Workbook("학생 명단.xlsx") as book:
            sheet = book.add_worksheet()
            for index, cells in enumerate([_NAMES, *_ROWS]):
                sheet.write_row(index, 0, cells)
        lines = (",".join(map(str, cells)) for cells in [_NAMES, *_ROWS])
        Path("학생 명단.csv").write_text("\n".join(lines), "cp949")
        pyreadstat.write_sav(pd.DataFrame(_ROWS, columns=_NAMES), "학생 명단.sav")
        for name in ("학생 명단.xlsx", "학생 명단.sav", "학생 명단.csv"):
            self.window.files.open(name)
            self._wait()
            table = self.workspace.scene.table
            assert Path(table.source.origin).name == name
            assert np.array_equal(np.column_stack([table[n].values for n in _NAMES]), _ROWS)

    def views(self) -> None:
        """Three dimensions, and the t-SNE map."""
        self.workspace.open_table(sample("iris"))
        for name, axes in {"3d": (1, 2, 3), "tsne": TSNE}.items():
            self.workspace.propose(replace(self.workspace.scene, axes=axes))
            self._wait()
            self._trigger("finish")
            shown = self.workspace.state.projection
            assert shown and shown.axes == axes
            assert self.window.grab().save(f"{name}.png")

    def photo(self) -> None:
        pixels = np.zeros((48, 64, 3), np.uint8)
        pixels[:, :32, 0] = pixels[:24, :, 2] = 255
        Image.fromarray(pixels).save("사진.jpg")
        self.window.files.open("사진.jpg")
        self._wait()
        self._trigger("finish")
        assert self.workspace.scene.table.photo and len(self.workspace.state.labels) == 48 * 64
        self._show_every_page()

    def formula(self) -> None:
        self._trigger("step")
        self.workspace.show_page("working")
        self._wait()
        page = self.window.findChild(WorkingPage)
        assert page and any(isinstance(block, Formula) for block in page.view.sheet.blocks)
        assert self.window.grab().save("formula.png")

    def stability(self) -> None:
        assert clustviz.stability(sample("iris"), "kmeans", n_clusters=2, resamples=3).fields

    def documents(self) -> None:
        result = clustviz.run("학생 명단.csv", "kmeans", n_clusters=2)
        result.solution("풀이.pdf", language="ko")
        pdf = Path("풀이.pdf").read_bytes()
        assert b"<%X>" % ord("군") in pdf, "The PDF's fonts have no Hangul."
        assert b"STIXTwoMath" in pdf, "The PDF lacks the font of the mathematics."
        result.report("보고서.html", include="all")
        assert "몸무게" in Path("보고서.html").read_text("utf-8")

    def own_algorithm(self) -> None:
        self.window.services.algorithm_files.create(Path("내 알고리즘.py"))
        self._trigger("finish")
        assert self.workspace.state.run.setup.custom and self.workspace.state.labels.max() > 0
        self.workspace.change(algorithm="kmeans")

    def lessons(self) -> None:
        course = self.window.course
        assert shipped()
        for path in shipped():
            course.open(path)
            self._wait()
            assert course.lesson and course.lesson.path == path
            for stop in range(len(course.lesson.stops)):
                assert course.index == stop, path
                self._trigger("finish")
                self._trigger("next_stop")

    def korean(self) -> None:
        self.window.appearance.switch_language("ko")
        self._wait()
        self.window.course.open(next(iter(shipped())), 1)
        self._wait()
        self._trigger("finish")
        assert QFontMetrics(self.window.font()).inFontUcs4(ord("군")), "No font has Hangul."
        assert self.window.grab().save("window.png")

    def picture(self) -> None:
        self.window.exports.export(Path("picture.png"), QSize(900, 600), chart=True)
        self._wait(Path("picture.png").exists)
        assert QImage("picture.png").size() == QSize(900, 600)

    def manual(self) -> None:
        self._trigger("manual")
        manual = self.window.findChild(Manual)
        assert manual
        manual.search.setText("SmartScreen")
        assert manual.text.textCursor().selectedText() == "SmartScreen"
        assert manual.grab().save("manual.png")
        manual.accept()

    def about(self) -> None:
        self._trigger("about")
        dialog = QApplication.activeModalWidget()
        assert isinstance(dialog, QDialog) and (text := dialog.findChild(QPlainTextEdit))
        assert "GNU LESSER GENERAL PUBLIC LICENSE" in text.toPlainText()
        assert "numba: " in text.toPlainText()
        assert dialog.grab().save("about.png")
        dialog.accept()

    def _show_every_page(self) -> None:
        for page in all_pages():
            if page.applies(self.workspace.state):
                self.workspace.show_page(page.name)
                self._wait()

    def _trigger(self, name: str) -> None:
        action = self.window.findChild(QAction, name)
        assert action, name
        action.trigger()
        self._wait()

    def _wait(self, until: Callable[[], object] = lambda: True) -> None:
        deadline = time.monotonic() + _PATIENCE
        for _ in range(2):  # painting can start more work
            QApplication.processEvents()
            while not until() or any(w.busy for w in self.window.findChildren(Worker)):
                assert time.monotonic() < deadline and not self.faults, self.faults
                time.sleep(0.002)
                QApplication.processEvents()
            self.window.repaint()
        assert not self.faults, self.faults
        assert not self.workspace.state.error, self.workspace.state.error

    def _note_fault(self, *fault: Any) -> None:
        self.faults.append(fault[1])
        sys.__excepthook__(*fault)

    def _watch_network(self, event: str, details: tuple[Any, ...]) -> None:
        if event in ("socket.__new__", "socket.getaddrinfo", "socket.gethostbyname"):
            self.faults.append((event, details))


def main() -> None:
    test = SelfTest()
    checks = [test.algorithms, test.own_algorithm, test.views, test.photo, test.files]
    checks += [test.formula, test.stability, test.documents, test.lessons]
    checks += [test.korean, test.picture, test.manual, test.about]
    try:
        for check in checks:
            start = time.monotonic()
            check()
            print(f"Passed: {check.__name__} ({time.monotonic() - start:.0f} s)", flush=True)
    finally:
        test.window.close()

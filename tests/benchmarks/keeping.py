"""Through the window: exporting pictures and documents, and saving and opening scenes."""

import tempfile
from pathlib import Path
from unittest.mock import patch

from tests.benchmarks.harness import blobs
from tests.benchmarks.painting import opened, settle, waited


def _exporting(window, path, where):
    from clustviz.ui.export.pictures import picture_size
    from clustviz.ui.export.request import WIDE

    size = picture_size(path.suffix, WIDE)
    return waited(
        f"Export {path.suffix[1:].upper()} with the chart, {where}",
        window,
        lambda: window.exports.export(path, size, chart=True),
        until=path.exists,
    )


def _saving(work, window, act, path):
    from PySide6.QtWidgets import QFileDialog

    with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
        return waited(work, window, act, until=path.exists)


def _report(window):
    """With the contents that the dialog suggests."""
    from clustviz.ui.export.documents.report import ReportDialog

    window.services.handouts.ask_for_report()
    window.findChild(ReportDialog).go.click()


def _keeping(count, folder):
    window = opened(blobs(count, 2), "kmeans", n_clusters=10, n_init=1, max_iter=12)
    settle(window, window.workspace.player.seek, -1)
    where, scene = f"{count:,} points", folder / f"{count}.clustviz"
    for suffix in (".png", ".svg", ".pdf", ".gif"):
        yield from _exporting(window, scene.with_suffix(suffix), where)
    documents = {
        "solution": window.services.handouts.ask_for_solution,
        "report": lambda: _report(window),
    }
    for name, act in documents.items():
        yield from _saving(
            f"Export the {name}, {where}", window, act, folder / f"{name}{count}.pdf"
        )
    yield from _saving(f"Save a scene in the window, {where}", window, window.documents.save, scene)
    yield from waited(f"Open a scene and rerun it, {where}", window, window.files.open, scene)
    window.close()


def rows():
    with tempfile.TemporaryDirectory() as folder:
        for count in (300, 20_000, 1_000_000):  # the second is the most that an SVG has as vectors
            yield from _keeping(count, Path(folder))

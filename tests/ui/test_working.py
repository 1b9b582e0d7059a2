import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from clustviz.documents import Table, set_of
from clustviz.documents.spans import spans
from clustviz.handouts.draft import Picture, Subject
from clustviz.ui.documents.layout import Layout
from clustviz.ui.export.figures import draw_pictures
from clustviz.ui.export.illustrator import at_once
from clustviz.ui.kit.theme import DARK, LIGHT, set_theme, theme
from clustviz.ui.pages import working
from tests.documents.reading import formulas, words

POINTS = np.array([[0, 0], [1, 2], [8, 8], [9, 7]])


@pytest.fixture
def app(open_app):
    return open_app(POINTS, "kmedoids", n_clusters=2, scale="none")


def table_of(page):
    return next(block for block in page.view.sheet.blocks if isinstance(block, Table))


def place_of(sheet, points):
    places = (
        QPoint(x, y)
        for y in range(int(sheet.page.height), 0, -6)
        for x in range(0, sheet.width(), 6)
    )
    return next(
        p for p in places if any(b.points == points for b, _ in sheet.page.under(QPointF(p)))
    )


def test_the_page_follows_the_steps_and_the_number_style(app):
    page = app.page("working")

    def distance():
        return spans(table_of(page).rows[0][2])[0].content.latex

    assert distance() == r"\sqrt{5}"
    app.press(page.exact)
    assert distance() == "2.24"
    page.decimals.stepUp()
    app.settle()
    assert distance() == "2.236"
    app.key("Right")
    assert str(table_of(page).header[0]) == "Candidate"


def test_hovering_over_a_number_marks_its_points_and_its_table_copies(app):
    view = app.page("working").view
    sheet = view.sheet
    QApplication.processEvents()
    place = place_of(sheet, (1, 2))
    view.ensureVisible(place.x(), place.y())
    QTest.mouseMove(sheet, place)
    assert app.window.workspace.highlight.rows.tolist() == [1, 2]
    QApplication.sendEvent(sheet, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place))
    menu = sheet.findChild(QMenu)
    menu.actions()[0].trigger()
    menu.close()
    cells = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert float(cells[1][2]) == pytest.approx(5**0.5)
    QTest.mouseMove(sheet, QPoint(2, 2))
    assert not len(app.window.workspace.highlight.rows)


def test_figures_show_their_own_frames_on_white_in_any_theme(app):
    set_theme(DARK)
    try:
        subject = Subject.of(app.state.run)
        drawn = at_once(draw_pictures([Picture(subject, frame=0), Picture(subject)]))
        first, last = drawn.values()
        assert theme() is DARK
    finally:
        set_theme(LIGHT)
    assert b"Unassigned" in first
    assert b"Cluster 1" in last
    assert DARK.surface.encode() not in first + last


def test_a_hidden_page_works_nothing_out(app, monkeypatch):
    app.page("working")
    app.page("pair")
    asked = []
    monkeypatch.setattr(working, "of_frames", lambda run, frames, _: asked.append(frames) or [])
    app.key("Right", "Right")
    app.workspace.selection.set_rows([1])
    assert not asked
    app.page("working")
    assert asked == [range(2, 3)]


def test_large_data_follows_the_selection(open_app):
    app = open_app(np.random.default_rng(0).normal(size=(200, 2)), "dbscan", eps=0.4)
    app.key("End")
    page = app.page("working")
    app.workspace.selection.set_rows([150, 20])
    app.settle()
    assert [row[0].points for row in table_of(page).rows] == [(20,), (150,)]
    assert "Only selected points are shown (2 of 200)" in words(page.view.sheet.blocks)


def test_the_worked_pair_takes_the_decimals_of_the_working_page(open_app):
    baskets = np.array([[1] * 8, [1] * 5 + [0] * 3, [0, 1] * 4])
    app = open_app(baskets, "kmedoids", metric="jaccard", n_clusters=2)
    app.workspace.selection.set_rows([0, 1])

    def endings():
        return [line.split()[-1] for line in formulas(app.page("pair").view.sheet.blocks)[1:]]

    assert endings() == ["0.63", "0.38"]
    app.page("working").decimals.stepUp()
    assert endings() == ["0.625", "0.375"]


def test_a_new_kind_of_step_starts_at_its_top(open_app):
    app = open_app(np.random.default_rng(0).normal(size=(10, 2)), "agglomerative")
    bar = app.page("working").view.verticalScrollBar()
    for place in (0, 40):  # the first merge follows the distances, and the second another merge
        bar.setValue(40)
        app.key("Right")
        assert bar.value() == place


def test_the_working_takes_the_room_of_the_pseudocode(app):
    tabs = app.window.chart_tabs
    before = tabs.height()
    app.page("working")
    assert tabs.height() > before + 60


def test_long_names_in_a_narrow_table_stay_readable(qapp):
    names = [set_of(["Ohio", "Massachusetts"]), "Pennsylvania", "North Carolina"]
    table = Table(["d", *names], [[name, "1", "2", "3"] for name in names])

    def scale_of(box):
        """Of its smallest text. Typeset mathematics has a scale of its own, which is left out."""
        inner = [child for *_, child in box.children if child.children]
        return box.scale * min(map(scale_of, inner)) if inner else 1

    strips = Layout(LIGHT, 13, 200).strips([table])
    assert max(strip.box.width for strip in strips) <= 200
    assert min(scale_of(strip.box) for strip in strips) >= 0.75

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar, QToolButton
from shiboken6 import isValid

from clustviz.data.generators import generate
from clustviz.data.samples import sample
from clustviz.ui.app.gallery import Gallery
from clustviz.ui.kit.fields import Field
from clustviz.ui.plot.sketch import Sketch
from tests.ui.driver import LEFT


def test_a_clicked_tab_outlasts_a_change_of_theme(app):
    tabs = app.window.chart_tabs.findChild(QTabBar)
    QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(2).center())
    app.trigger("dark")
    assert app.window.chart_tabs.findChild(QTabBar).currentIndex() == 2
    assert app.workspace.snapshot().page == "pair"


def test_an_algorithm_chosen_beside_a_finished_run_is_finished(app):
    app.key("End", "Ctrl+2")
    app.choose("algorithm", "dbscan")
    assert [player.state.is_last for player in app.workspace.players] == [True, True]


def test_unset_preparation_says_what_it_means(app):
    app.workspace.change(sample=100, reduce=1)
    app.settle()
    assert [app.widget(name).editor.specialValueText() for name in ("sample", "reduce")] == [
        "All rows",
        "Not used",
    ]


def test_the_charts_of_a_sweep_line_up_and_a_click_shows_the_result(open_app):
    app = open_app(generate("blobs", count=1000))
    cost, silhouette, *_ = app.page("sweep").charts
    assert cost.view.box.left() == silhouette.view.box.left()
    app.click([4, silhouette.view.low[1] / 2 + silhouette.view.high[1] / 2], silhouette)
    assert (app.values["n_clusters"], app.state.is_last) == (4, True)


def test_gowers_weights_are_a_click_away_and_the_view_follows_them(open_app):
    app = open_app(sample("penguins"), "kmedoids", metric="gower")
    assert not any(field.isVisible() for field in app.window.findChildren(Field, "weights"))
    app.press(next(b for b in app.window.findChildren(QToolButton) if "Column weights" in b.text()))
    assert "island" in app.window.chart_tabs.current.fields
    app.workspace.change(weights={"sex": 50})
    app.settle()
    view, places = app.canvas.view, app.canvas.points.places
    assert ((places > view.low) & (places < view.high)).all()
    assert (np.ptp(places, axis=0) / (view.high - view.low)).max() > 0.7
    assert app.widget("weights").editor.text() == "sex:50"


def test_compared_panes_keep_their_captions_to_one_line(open_app, monkeypatch):
    app, written, write = open_app(sample("iris")), {}, Sketch.text

    def note(sketch, place, text, *style, **options):
        written[str(text)] = write(sketch, place, text, *style, **options)
        return written[str(text)]

    app.key("Ctrl+2")
    monkeypatch.setattr(Sketch, "text", note)
    app.canvas.grab()
    heights = [area.height() for text, area in written.items() if "4 dimensions" in text]
    assert heights and max(heights) < 1.5 * written["K-means"].height()


def test_a_tool_chosen_with_a_key_takes_over_the_hover(app):
    assert "Row 1" in app.hover(app.canvas.points.places[0])
    app.key("E")
    assert (app.canvas.hint, len(app.workspace.highlight.rows)) == (None, 0)


def test_hidden_pages_let_go_of_earlier_data(app):
    page = app.page("silhouette")
    app.page("table")
    app.trigger("moons")
    app.qtbot.waitUntil(lambda: not isValid(page))


def test_the_gallery_starts_on_the_algorithm_in_use(open_app):
    app = open_app(algorithm="dbscan")
    app.trigger("gallery")
    gallery = app.window.findChild(Gallery)
    assert gallery.focusWidget().proposal.setup.algorithm_name == "dbscan"
    assert gallery.height() < app.window.height()
    gallery.reject()


def test_pca_of_a_plane_offers_to_keep_one_axis(open_app):
    app = open_app(algorithm="pca")
    app.key("End")
    offer = app.page("scree").flatten
    app.press(offer)
    assert (app.values["n_components"], offer.isVisible()) == (1, False)

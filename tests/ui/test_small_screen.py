"""What gives way, and what stays in view, on a small screen."""

import numpy as np
import pytest
from PySide6.QtWidgets import QStyleOptionComboBox, QToolButton

from clustviz.core.document import Formula
from clustviz.core.mathematics import Math
from clustviz.data.samples import sample
from clustviz.ui.canvas.legend.layout import LINE
from clustviz.ui.documents.layout import Layout
from clustviz.ui.kit.theme import theme


@pytest.fixture
def small(open_app):
    def small(*arguments, **settings):
        app = open_app(*arguments, **settings)
        app.window.resize(1024, 556)
        app.settle()
        return app

    return small


def test_the_sentence_and_its_line_of_pseudocode_both_stay_in_view(small):
    app = small(None, "dbscan")
    app.key("End")
    explanation = app.window.explanation
    assert explanation.code_view.verticalScrollBar().maximum() > 0
    current = next(line for line in explanation.lines if line.property("current"))
    app.qtbot.waitUntil(lambda: current.visibleRegion().boundingRect() == current.rect())
    assert explanation.sentence.visibleRegion().boundingRect() == explanation.sentence.rect()


def test_a_formula_is_never_squeezed(small):
    app = small()
    formula = app.window.explanation.formula
    for height in range(520, 570, 10):
        app.window.resize(1024, height)
        app.key("Home", "Right", "Right")
        assert formula.blocks and formula.height() >= formula.heightForWidth(formula.width())


def test_an_axis_title_is_centred_and_loses_its_remark_before_it_is_cut(small):
    app = small(sample("iris"))
    axis = app.canvas.y_axis
    axis.set_title("PC2 (A REMARK THAT IS MUCH TOO WIDE FOR SUCH A SMALL WINDOW)")
    assert axis.shown_title == "PC2"
    middle = axis.label.sceneBoundingRect().center().y()
    assert middle == pytest.approx(app.canvas.view.box.center().y(), abs=3)


def test_no_page_name_is_left_alone_on_a_line(open_app):
    app = open_app(sample("digits"), "pca")
    app.key("End")
    names = app.window.chart_tabs.findChildren(QToolButton, "segment")
    _, counts = np.unique([name.y() for name in names if name.isVisible()], return_counts=True)
    assert counts.min() > 1


def test_a_photo_takes_the_room_of_the_pseudocode(small):
    app = small(sample("photo"))
    app.page("cost")
    assert app.window.explanation.code_view.isVisible()
    app.page("photo")
    assert not app.window.explanation.code_view.isVisible()


def test_a_list_of_equations_breaks_between_them(app):
    one = r"\mu_0 = (1.14, 0.85)"
    width = Layout(theme(), 13, 1000).strips([Formula(Math(one + ","))])[0].box.width
    strips = Layout(theme(), 13, width * 1.6).strips([Formula(Math(rf"{one}, \quad {one},"))])
    assert [strip.box.width for strip in strips] == pytest.approx([width, width])


def test_an_array_has_a_name_on_the_data_button(open_app):
    assert open_app(np.eye(4)[:, :2]).widget("source").text().strip() == "Your data"


def test_a_lesson_colours_by_a_column_and_then_by_cluster_again(app, tmp_path):
    path = tmp_path / "colours.toml"
    stops = 'data = { sample = "penguins" }\ncolour_by = "island"', "", 'colour_by = ""'
    path.write_text('title = "T"\n' + "".join(f'[[stop]]\ntext = "t"\n{s}\n' for s in stops))
    app.window.course.open(path)
    for wanted in ("island", "island", None):
        app.settle()
        assert app.workspace.scene.colour_by == wanted
        app.key("Alt+Right")


def test_measured_lengths_are_in_the_legend_and_the_points_stay_put(small):
    app = small(np.array([[1.0, 2], [4, 6], [9, 1], [2, 1]]), n_clusters=2)
    app.key("M")
    box = app.canvas.view.box
    assert app.canvas.legend_items[-1].text.startswith("Click two points")
    app.click([1, 2])
    app.click([4, 6])
    items = app.canvas.legend_items[-3:]
    lengths = "Manhattan (taxi): 7", "Euclidean (line): 5", "Chebyshev (king): 4"
    assert tuple(item.text for item in items) == lengths
    assert (items[-1].line + 1) * LINE <= app.canvas.footer.height()
    assert app.canvas.view.box == box


def test_a_narrow_page_keeps_its_name_and_its_settings(small):
    app = small()
    app.key("Ctrl+2")
    exact = app.page("working").exact
    assert exact.width() >= exact.sizeHint().width()
    app.page("measures")
    app.window.chart_tabs.chooser.list.initStyleOption(shown := QStyleOptionComboBox())
    assert shown.currentText == "All measures"

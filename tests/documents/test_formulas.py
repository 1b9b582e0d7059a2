"""Every formula in the window is LaTeX that ziamath understands."""

import numpy as np
import pytest
from ziamath.tex import tex2mml

from clustviz.algorithms.registry import ALGORITHMS
from clustviz.api.inputs import parse_inputs
from clustviz.core.parameters import Choice
from clustviz.distance.measures import MEASURES
from clustviz.documents import Math
from clustviz.documents.breaking import lines_of
from clustviz.documents.typesetting import EM, typeset
from clustviz.scene.run import Run

POINTS = np.random.default_rng(0).normal(size=(40, 3))


def check(latex):
    assert latex.isascii(), latex  # Σ and √ would be drawn as letters
    for piece in (piece for line in lines_of(Math(latex)) for piece in line if not piece.text):
        assert "\\" not in tex2mml(piece.math.latex), latex  # an unknown command is passed through
        drawing = typeset(piece.math, True)
        glyphs = drawing.glyphs
        assert drawing.ascent + drawing.descent < 4.5 * EM, latex
        assert glyphs, latex
        assert all(glyph.number for glyph in glyphs), latex  # 0 is the font's missing glyph


@pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)
def test_a_measures_definition_typesets(measure):
    check(measure.definition)


@pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=ALGORITHMS)
def test_an_algorithms_formulas_typeset(algorithm):
    choices = [p for p in algorithm.parameters if isinstance(p, Choice)]
    formulas = set()
    for settings in [{}, *({p.name: option} for p in choices for option in p.options)]:
        run = Run(*parse_inputs(POINTS, algorithm.name, None, None, settings))
        run.compute()
        formulas |= {run.timeline.phase(index).formula for index in range(len(run.timeline))}
    assert formulas - {""}
    for latex in formulas:
        check(latex)


def test_a_statement_in_a_row_is_not_parted_from_its_subject():
    (pieces,) = lines_of(Math(r"a = 1, \quad b = 2 = 3"))
    assert [piece.breaks for piece in pieces if piece.text == "="] == [True, False, True]


def test_a_set_of_long_names_may_be_broken_between_them():
    def pieces(*names):
        written = ", ".join(rf"\name{{{name.encode().hex()}}}" for name in names)
        return len(lines_of(Math(rf"\{{{written}\}}"))[0])

    assert (pieces("A", "B", "C"), pieces("Atlanta", "Chicago", "New York")) == (1, 3)
    assert pieces("Ohio", "Massachusetts") == pieces("서울 영등포구", "부산 해운대구") == 2

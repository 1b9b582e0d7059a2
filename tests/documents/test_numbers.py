import math
from fractions import Fraction

import numpy as np
import pytest

from clustviz.documents import NumberStyle


@pytest.mark.parametrize(
    ("value", "decimals", "written"),
    [
        (0.625, 2, r"\approx 0.63"),
        (-0.625, 2, r"\approx -0.63"),
        (2.675, 2, r"\approx 2.68"),  # the float is a little below the half
        (2.5, 0, r"\approx 3"),
        (-0.3, 0, r"\approx 0"),
        (0.1 + 0.2, 2, "= 0.3"),
        (2.499, 2, r"\approx 2.50"),
        (1200.0, 2, "= 1200"),
        (-1e-16, 2, "= 0"),
        (0.00041234, 2, r"\approx 4.12 \times 10^{-4}"),
        (3e200, 8, r"= 3 \times 10^{200}"),
        (math.inf, 2, r"= \infty"),
    ],
)
def test_rounding_is_as_by_hand(value, decimals, written):
    assert NumberStyle(decimals, exact=False).equals(value).latex == written


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (np.mean([1, 2, 4]), r"= \frac{7}{3} \approx 2.33"),
        (-0.625, r"= -\frac{5}{8} \approx -0.63"),
        (np.hypot(2, 2), r"= 2\sqrt{2} \approx 2.83"),
        (np.std([1, 2, 3]), r"= \frac{\sqrt{6}}{3} \approx 0.82"),
        (math.pi, r"\approx 3.14"),
        (2**0.5 + 3**0.5, r"\approx 3.15"),
    ],
)
def test_fractions_and_roots_are_recognised(value, written):
    assert NumberStyle().equals(value).latex == written


def test_every_small_fraction_is_found_and_no_random_number_is():
    style = NumberStyle(0)
    for ratio in {Fraction(p, q) for p in range(1, 60) for q in range(2, 30) if p % q}:
        assert style(float(ratio)).latex == rf"\frac{{{ratio.numerator}}}{{{ratio.denominator}}}"
    assert all(style(value).digits for value in np.random.default_rng(0).uniform(1, 100, 2000))


def test_only_small_whole_numbers_are_written_exactly():
    assert NumberStyle().suited_to([[1, -2], [30, 4]]).exact
    for data in ([1.5, 2], [1e6, 1], [np.nan, 1]):
        assert not NumberStyle().suited_to(data).exact


def test_a_sum_of_rounded_terms_is_approximate():
    written = NumberStyle(exact=False).sum([1 / 3, -1 / 3, 2], 2).latex
    assert written == r"0.33 + \left({-0.33}\right) + 2 \approx 2"


def test_the_squares_of_tiny_data_are_not_taken_for_rounding_errors():
    assert NumberStyle().suited_to([4e-7, 6e-7])(1e-14).latex == r"1 \times 10^{-14}"
    assert NumberStyle().suited_to([4.5, 6])(1e-14).latex == "0"

"""Numbers as a hand calculation writes them: exactly where that is simple, or else rounded."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from clustviz.core.arrays import Floats
from clustviz.core.mathematics import Math, added, bracketed, matrix, signed, tex, vector

MOST_DECIMALS = 8

_DIGITS = 13  # a float's further digits are the rounding error of the run
_ZERO = 1e-13  # and so is anything smaller than this
_LARGEST_PLAIN = 1e12
_LARGEST_INPUT = 1000
_TINY_INPUT = 1e-4  # the squares of such data could be mistaken for rounding errors
_LARGEST_NUMERATOR, _LARGEST_DENOMINATOR, _LARGEST_RADICAND = 9999, 400, 9999
_LONG = re.compile(r"\d{4}")
_LARGEST_FACTOR = 99  # before a root
_LARGEST_ROOT_IN_FRACTION = 300  # its radicand times its denominator
_LARGEST_DIRECTION = 30  # an entry of an eigenvector in whole numbers


@dataclass(frozen=True)
class NumberStyle:
    """Calling it writes one number."""

    decimals: int = 2
    exact: bool = True  # whether fractions and roots may be used
    zero: float = _ZERO  # smaller values are written as 0

    def suited_to(self, data: ArrayLike) -> "NumberStyle":
        """This style, with fractions and roots only if the data is small whole numbers."""
        values = np.asarray(data, float)
        whole = (np.abs(values) <= _LARGEST_INPUT) & (values == np.round(values))
        largest = float(np.fmax.reduce(np.abs(values), axis=None, initial=0))
        zero = _ZERO * largest**2 if 0 < largest < _TINY_INPUT else _ZERO
        return replace(self, exact=self.exact and bool(whole.all()), zero=zero)

    def uniform(self, values: ArrayLike) -> "NumberStyle":
        """For numbers to compare or add: fractions and roots only if all have a short form."""
        inexact = (value for value in np.ravel(values) if not self._fits(value))
        forms = map(self._exact_form, inexact)
        return replace(self, exact=self.exact and all(f and not _LONG.search(f) for f in forms))

    def __call__(self, value: float) -> Math:
        form = self._exact_form(value)
        return Math(form, float(value)) if form else self.decimal(value)

    def decimal(self, value: float) -> Math:
        """Never a fraction or a root. Halves are rounded away from zero: 0.625 is 0.63."""
        return Math(_rounded(float(value), self.decimals, self.zero)[0], float(value))

    def relation(self, *values: float) -> Math:
        """The sign = if all of these are written exactly, and ≈ if any is rounded."""
        exact = all(self._fits(value) or self._exact_form(value) for value in values)
        return Math("=" if exact else r"\approx")

    def equals(self, value: float, *operands: float) -> Math:
        """The end of a calculation: "= 3", "≈ 0.63" or "= √5 ≈ 2.24".

        Give the numbers that were written before it, because if one was rounded the sign is ≈.
        """
        ending = tex("$sign $value", sign=self.relation(value, *operands), value=self(value))
        if self._exact_form(value):
            return tex(r"$ending \approx $value", ending=ending, value=self.decimal(value))
        return ending

    def sum(self, terms: Iterable[float], total: float) -> Math:
        """Such as "1 + 2 + 4 = 7". The total is the run's own, and is not worked out here."""
        values = list(terms)
        return tex("$sum $end", sum=added(map(self, values)), end=self.equals(total, *values))

    def difference(self, one: float, other: float) -> Math:
        return tex("$a - $b", a=signed(self(one)), b=self.factor(other))

    def factor(self, value: float) -> Math:
        """Ready to be multiplied or subtracted: in brackets if it is negative."""
        written = self(value)
        return bracketed(written) if written.latex.startswith("-") else written

    def product(self, one: float, other: float) -> Math:
        return tex(r"$a \times $b", a=self.factor(one), b=self.factor(other))

    def squared(self, value: float) -> Math:
        """Such as 3², (−3)² or (√5)²."""
        return tex("$x^2", x=bracketed(self(value)))

    def fixed(self, value: float) -> Math:
        """For a probability, say: a tiny value is 0.00, and gets no power of ten."""
        if 0 < abs(value) < 0.5 * 10.0**-self.decimals:
            return Math(f"{0:.{self.decimals}f}", float(value))
        return self.decimal(value)

    def scientific(self, value: float) -> Math:
        """For a density, say: below 0.1 it gets a power of ten, so that its digits survive."""
        if not 0 < value < 0.1:
            return self.decimal(value)
        digits, power = f"{value:.{self.decimals}e}".split("e")
        return Math(rf"{digits} \times 10^{{{int(power)}}}", float(value))

    def vector(self, values: Iterable[float]) -> Math:
        return vector(map(self, values))

    def matrix(self, rows: Iterable[Iterable[float]]) -> Math:
        return matrix(map(self, row) for row in rows)

    def equals_matrix(self, entries: Floats) -> Math:
        """The end of a calculation whose result is a matrix."""
        style = self.uniform(entries)
        return tex("$sign $m", sign=style.relation(*entries.flat), m=style.matrix(entries))

    def eigenvalue(self, value: float, others: Iterable[float]) -> Math:
        """Such as (7 + √5)/2, if one of the other eigenvalues is its conjugate (7 − √5)/2."""
        is_plain = not self.exact or self._fits(value) or self._exact_form(value)
        forms = () if is_plain else (_quadratic_root(value, other) for other in others)
        return Math(next(filter(None, forms), self(value).latex), float(value))

    def whole_direction(self, unit: Iterable[float]) -> list[int] | None:
        """The shortest vector of small whole numbers along this one: (2, 1) for (2, 1)/√5."""
        entries = list(unit)
        largest = max(map(abs, entries))
        # With 2 added, the relative tolerance suits an entry that is 0 but for rounding.
        ratios = [r - 2 for x in entries if (r := _as_fraction(2 + x / largest))]
        multiple = math.lcm(*(ratio.denominator for ratio in ratios))
        if not self.exact or len(ratios) < len(entries) or multiple > _LARGEST_DIRECTION:
            return None
        return [int(ratio * multiple) for ratio in ratios]

    def unit_vector(self, unit: Sequence[float]) -> Math:
        """Such as (2, 1)/√5, or else in decimals."""
        if not (whole := self.whole_direction(unit)):
            return vector(map(self.decimal, unit))
        square = sum(entry**2 for entry in whole)
        root = math.isqrt(square)
        length = Math(str(root) if root**2 == square else rf"\sqrt{{{square}}}")
        latex = "$v" if square == 1 else r"\frac{1}{$length} $v"
        return tex(latex, v=vector(whole), length=length)

    def _fits(self, value: float) -> bool:
        return _rounded(float(value), self.decimals, self.zero)[1]

    def _exact_form(self, value: float) -> str | None:
        """A fraction or a root, for a value that the decimals cannot hold."""
        if not self.exact or self._fits(value) or not 1e-4 < abs(value) < 1e5:
            return None
        form = _fraction_or_root(abs(float(value)))
        return f"-{form}" if form and value < 0 else form


@lru_cache(4096)
def _rounded(value: float, decimals: int, zero: float) -> tuple[str, bool]:
    """The LaTeX, and whether it is exact. A very large or small value gets a power of ten."""
    if not math.isfinite(value):
        return {math.inf: r"\infty", -math.inf: r"-\infty"}.get(value, r"\text{–}"), True
    if abs(value) <= zero:
        return "0", True
    full = Decimal(f"{value:.{_DIGITS}g}")
    power = 0 if 0.5 * 10.0 ** -max(decimals, 2) <= abs(value) < _LARGEST_PLAIN else full.adjusted()
    full = full.scaleb(-power)
    rounded = full.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP) + 0  # never -0
    digits = f"{rounded.normalize() if rounded == full else rounded:f}"
    return (rf"{digits} \times 10^{{{power}}}" if power else digits), rounded == full


@lru_cache(4096)
def _fraction_or_root(value: float) -> str | None:
    if ratio := _as_fraction(value):
        is_short = ratio.numerator <= _LARGEST_NUMERATOR
        return _over(str(ratio.numerator), ratio.denominator) if is_short else None
    if not (root := _as_root(value)):
        return None
    outside, radicand = root
    if outside.denominator > 1 and outside.denominator * radicand > _LARGEST_ROOT_IN_FRACTION:
        return None  # such as 12√91/91, which tells a reader less than its decimals do
    return _over(_times_root(outside.numerator, radicand), outside.denominator)


def _quadratic_root(value: float, conjugate: float) -> str | None:
    middle, root = _as_fraction((value + conjugate) / 2), _as_root(abs(value - conjugate) / 2)
    if not (middle and root):
        return None
    outside, radicand = root
    common, sign = math.lcm(middle.denominator, outside.denominator), "+-"[int(value < conjugate)]
    return _over(f"{middle * common} {sign} {_times_root(int(outside * common), radicand)}", common)


def _as_root(value: float) -> tuple[Fraction, int] | None:
    """A fraction, and the number under the root that it multiplies."""
    if not (square := _as_fraction(value * value)):
        return None
    above, below = _split_square(square.numerator), _split_square(square.denominator)
    radicand = above[1] * below[1]
    if radicand > _LARGEST_RADICAND or above[0] > _LARGEST_FACTOR:
        return None
    return Fraction(above[0], below[0] * below[1]), radicand  # √(p/q) = √(pq) / q


def _split_square(number: int) -> tuple[int, int]:
    """The k and r for which √number = k√r."""
    factors = range(1, min(math.isqrt(number), _LARGEST_FACTOR + 1) + 1)
    factor = max(k for k in factors if number % (k * k) == 0)
    return factor, number // factor**2


def _times_root(multiple: int, radicand: int) -> str:
    return rf"{'' if multiple == 1 else multiple}\sqrt{{{radicand}}}"


def _as_fraction(value: float) -> Fraction | None:
    ratio = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    return ratio if math.isclose(ratio, value, rel_tol=10.0**-_DIGITS) else None


def _over(numerator: str, denominator: int) -> str:
    return numerator if denominator == 1 else rf"\frac{{{numerator}}}{{{denominator}}}"

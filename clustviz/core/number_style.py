"""Numbers as a hand calculation writes them: exactly where that is simple, or else rounded."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from clustviz.core.mathematics import Math, added, matrix, tex, vector

MOST_DECIMALS = 8

_DIGITS = 13  # a float's further digits are the rounding error of the run
_ZERO = 1e-13  # and so is anything smaller than this
_LARGEST_PLAIN = 1e12
_LARGEST_INPUT = 1000
_LARGEST_NUMERATOR, _LARGEST_DENOMINATOR, _LARGEST_RADICAND = 9999, 400, 9999


@dataclass(frozen=True)
class NumberStyle:
    """Calling it writes one number."""

    decimals: int = 2
    exact: bool = True  # whether fractions and roots may be used

    def suited_to(self, data: ArrayLike) -> "NumberStyle":
        """This style, with fractions and roots only if the data is small whole numbers."""
        values = np.asarray(data, float)
        whole = (np.abs(values) <= _LARGEST_INPUT) & (values == np.round(values))
        return replace(self, exact=self.exact and bool(whole.all()))

    def __call__(self, value: float) -> Math:
        form = self._exact_form(value)
        return Math(form, float(value)) if form else self.decimal(value)

    def decimal(self, value: float) -> Math:
        """Never a fraction or a root. Halves are rounded away from zero: 0.625 is 0.63."""
        return Math(_rounded(float(value), self.decimals)[0], float(value))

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

    def vector(self, values: Iterable[float]) -> Math:
        return vector(map(self, values))

    def matrix(self, rows: Iterable[Iterable[float]]) -> Math:
        return matrix(map(self, row) for row in rows)

    def _fits(self, value: float) -> bool:
        return _rounded(float(value), self.decimals)[1]

    def _exact_form(self, value: float) -> str | None:
        """A fraction or a root, for a value that the decimals cannot hold."""
        if not self.exact or self._fits(value) or not 1e-4 < abs(value) < 1e5:
            return None
        form = _fraction_or_root(abs(float(value)))
        return f"-{form}" if form and value < 0 else form


@lru_cache(4096)
def _rounded(value: float, decimals: int) -> tuple[str, bool]:
    """The LaTeX, and whether it is exact. A very large or small value gets a power of ten."""
    if not math.isfinite(value):
        return {math.inf: r"\infty", -math.inf: r"-\infty"}.get(value, r"\text{–}"), True
    if abs(value) < _ZERO:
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
    square = _as_fraction(value * value)
    if not square or (radicand := square.numerator * square.denominator) > _LARGEST_RADICAND:
        return None
    factor = max(k for k in range(1, math.isqrt(radicand) + 1) if radicand % (k * k) == 0)
    outside = Fraction(factor, square.denominator)  # √(p/q) = √(pq) / q
    multiple = "" if outside.numerator == 1 else outside.numerator
    return _over(rf"{multiple}\sqrt{{{radicand // factor**2}}}", outside.denominator)


def _as_fraction(value: float) -> Fraction | None:
    ratio = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    return ratio if math.isclose(ratio, value, rel_tol=10.0**-_DIGITS) else None


def _over(numerator: str, denominator: int) -> str:
    return numerator if denominator == 1 else rf"\frac{{{numerator}}}{{{denominator}}}"

"""The working of PCA's eigenvalues, eigenvectors and shares of the variance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from clustviz.algorithms.pca.analysis import ROUNDING, Analysis
from clustviz.algorithms.pca.working import MOST_BY_HAND, numbers_for
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.distance.notation import ties
from clustviz.documents import (
    Block,
    Content,
    Formula,
    Marked,
    Math,
    NumberStyle,
    Request,
    Table,
    Text,
    abridged,
    added,
    joined,
    matrix,
    tex,
    vector,
)
from clustviz.documents.notes import MOST_COLUMNS

_LARGEST = 1e100  # total variance whose cube does not overflow
_MOST_SHARES = 12  # rows of their table


def axis(analysis: Analysis, index: int, request: Request) -> Iterator[Block]:
    """The first also finds all the eigenvalues, and the last also lists their shares."""
    eigen = _Eigen(analysis, numbers_for(analysis, request))
    if index == 0:
        yield from eigen.eigenvalues()
    yield from eigen.eigenvector(index)
    yield from eigen.share(index)
    if index == len(analysis.variances) - 1:
        yield from eigen.shares()


@dataclass(frozen=True, eq=False)
class _Eigen:
    analysis: Analysis
    style: NumberStyle

    @property
    def size(self) -> int:
        return len(self.analysis.names)

    @cached_property
    def s(self) -> Floats:
        return self.analysis.covariance(MOST_COLUMNS)

    @cached_property
    def numbers(self) -> NumberStyle:
        return self.style.uniform(self.s)

    @property
    def is_by_hand(self) -> bool:
        """Not if negative eigenvalues of a given matrix were counted as 0."""
        is_whole = ties(self.s.trace(), self.analysis.errors[0])
        return 1 < self.size <= MOST_BY_HAND and bool(is_whole and self.s.trace() < _LARGEST)

    def eigenvalues(self) -> Iterator[Block]:
        if self.is_by_hand:
            yield Text(msg("The eigenvalues are the roots of the characteristic equation."))
            rows = [
                [
                    tex(r"$x - \lambda" if i == j else "$x", x=self.numbers(x))
                    for j, x in enumerate(row)
                ]
                for i, row in enumerate(self.s)
            ]
            yield Formula(tex(r"\det(S - \lambda I) = \det $m = 0", m=matrix(rows)))
            yield from self._quadratic() if self.size == 2 else self._cubic()
        else:
            yield Text(
                msg("The eigenvalues of S are found by computer. In decreasing order, they are:")
            )
        listed = abridged(len(self.analysis.variances), self._eigenvalue)
        yield Formula(joined(listed, r", \quad "), strong=True)

    def eigenvector(self, index: int) -> Iterator[Block]:
        numbers, variances = self.numbers, self.analysis.variances
        unit, k = self.analysis.axes.components[index], index + 1
        yield Text(
            msg(
                "The eigenvector for {eigenvalue} solves {equation}.",
                eigenvalue=self._eigenvalue(index),
                equation=tex(r"(S - \lambda_{$k} I) \, v = 0", k=k),
            )
        )
        if self.is_by_hand:
            shifted = self.s - variances[index] * np.eye(self.size)
            shifted[np.abs(shifted) < variances[0] * ROUNDING] = 0
            yield Formula(tex(r"$m \, v = 0", m=numbers.uniform(shifted).matrix(shifted)))
            yield from self._normalised(unit, k)
        else:
            entries = abridged(len(unit), lambda j: numbers.decimal(unit[j]))
            sign = replace(numbers, exact=False).relation(*unit[:MOST_COLUMNS])
            yield Formula(tex("v_{$k} $sign $v", k=k, sign=sign, v=vector(entries)), strong=True)
        if index == 0:
            note = msg(
                "The opposite vector is an eigenvector too. The sign is chosen so that the entry "
                "with the largest absolute value is positive. In a tie, the first such entry is "
                "used."
            )
            yield Text(note, note=True)
        if ties(variances, variances[index]).sum() > 1:
            yield Text(
                msg(
                    "There is a tie: this eigenvalue is repeated. Its eigenvectors are not "
                    "unique, and any perpendicular unit eigenvectors are correct."
                )
            )

    def share(self, index: int) -> Iterator[Block]:
        numbers, variances = replace(self.numbers, exact=False), self.analysis.variances
        symbols = [tex(r"\lambda_{$k}", k=k + 1) for k in range(len(variances))]
        if len(symbols) > MOST_BY_HAND:
            symbols[1:-1] = [Math(r"\cdots")]
        line = tex(
            r"\frac{\lambda_{$k}}{$all} = \frac{$own}{$total} $sign $share \, $percent",
            all=added(symbols),
            k=index + 1,
            own=numbers(variances[index]),
            total=numbers(self.analysis.errors[0]),
            sign=numbers.relation(variances[index], 100 * self.analysis.axes.shares[index]),
            share=numbers(100 * self.analysis.axes.shares[index]),
            percent="%",
        )
        yield Text(msg("Its share of the total variance is:"))
        yield Formula(line)

    def shares(self) -> Iterator[Block]:
        analysis, shares = self.analysis, 100 * self.analysis.axes.shares
        values = np.column_stack([analysis.variances, shares, shares.cumsum()])[:_MOST_SHARES]
        rows: list[list[Content]] = [
            [Marked(f"PC{k + 1}", strong=k < analysis.kept), *map(self.numbers.decimal, row)]
            for k, row in enumerate(values)
        ]
        header = msg("Component"), msg("Eigenvalue"), msg("Share (%)"), msg("Cumulative (%)")
        yield Table(header, rows)
        if len(rows) < len(shares):
            note = msg(
                "Only the first {shown} of {n} components are shown.",
                shown=len(rows),
                n=len(shares),
            )
            yield Text(note, note=True)

    def _eigenvalue(self, index: int) -> Math:
        numbers, variances = self.numbers, self.analysis.variances
        value, end = variances[index], numbers.equals(variances[index])
        surd = numbers.eigenvalue(value, variances if self.is_by_hand else ())
        if surd.latex != numbers(value).latex:
            end = tex("= $surd $end", surd=surd, end=end)
        return tex(r"\lambda_{$k} $end", k=index + 1, end=end)

    def _quadratic(self) -> Iterator[Block]:
        (a, b), (_, d) = self.s
        trace, determinant = self._coefficients()
        numbers = self.style.uniform([a, b, d, trace, determinant])
        yield Formula(
            tex(
                r"\left($a - \lambda\right) \left($d - \lambda\right) - $b $sign "
                r"\lambda^2 - $t \lambda + $det = 0",
                a=numbers(a),
                d=numbers(d),
                b=numbers.squared(b),
                sign=numbers.relation(a, b, d, trace, determinant),
                t=numbers(trace),
                det=numbers(determinant),
            )
        )
        discriminant = np.ptp(self.analysis.variances) ** 2
        yield Formula(
            tex(
                r"\lambda = \frac{$t \pm \sqrt{$square - 4 \times $det}}{2} "
                r"$sign \frac{$t \pm \sqrt{$inside}}{2}",
                t=numbers(trace),
                square=numbers.squared(trace),
                det=numbers(determinant),
                sign=numbers.relation(trace, determinant, discriminant),
                inside=numbers(discriminant),
            )
        )

    def _cubic(self) -> Iterator[Block]:
        s, (first, second, third) = self.s, self._coefficients()
        numbers = self.style.uniform([*s.flat, first, second, third])

        def minor(rows: Sequence[int], columns: Sequence[int]) -> Math:
            (a, b), (c, d) = s[np.ix_(rows, columns)]
            return tex("($ad - $bc)", ad=numbers.product(a, d), bc=numbers.product(b, c))

        pairs = list(combinations(range(3), 2))
        minors = added(minor(pair, pair) for pair in pairs)
        left, middle, right = (
            tex(r"$x \times $m", x=numbers.factor(x), m=minor((1, 2), others))
            for x, others in zip(s[0], reversed(pairs), strict=True)
        )
        determinant = tex("$a - $b + $c", a=left, b=middle, c=right)  # along the top row
        yield Text(
            msg(
                "Its coefficients are the sum of the diagonal of S, the sum of the three 2 × 2 "
                "determinants along the diagonal, and the determinant of S."
            )
        )
        yield Formula(tex("c_1 = $sum", sum=numbers.sum(s.diagonal(), first)))
        yield Formula(tex("c_2 = $x $end", x=minors, end=numbers.equals(second, *s.flat)))
        yield Formula(tex("c_3 = $x $end", x=determinant, end=numbers.equals(third, *s.flat)))
        a, b, c = map(numbers, (first, second, third))
        yield Formula(tex(r"\lambda^3 - $a \lambda^2 + $b \lambda - $c = 0", a=a, b=b, c=c))

    def _coefficients(self) -> Floats:
        """Of the characteristic polynomial, without their alternating signs."""
        roots = np.pad(self.analysis.variances, (0, self.size - len(self.analysis.variances)))
        return np.asarray(np.poly(-roots)[1:])

    def _normalised(self, unit: Floats, k: int) -> Iterator[Block]:
        numbers, decimals = self.numbers, replace(self.numbers, exact=False)
        whole = numbers.whole_direction(unit)
        solution = np.array(whole, float) if whole else unit / np.abs(unit).max()
        yield Text(
            msg(
                "One solution is {solution}. Divide it by its length.",
                solution=decimals.vector(solution),
            )
        )
        end = tex("$sign $v", sign=decimals.relation(*unit), v=decimals.vector(unit))
        if whole and numbers.unit_vector(unit.tolist()) != decimals.vector(unit):
            end = tex("= $exact $end", exact=numbers.unit_vector(unit.tolist()), end=end)
        line = tex(
            r"v_{$k} = \frac{$v}{\sqrt{$squares}} $end",
            k=k,
            v=decimals.vector(solution),
            squares=added(map(decimals.squared, solution)),
            end=end,
        )
        yield Formula(line, strong=True)

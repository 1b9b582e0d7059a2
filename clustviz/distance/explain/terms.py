"""One distance worked out term by term, as a student would on paper."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg, number, plural
from clustviz.data.table import Kind
from clustviz.distance.formulas import ASYMMETRIC, INTERVAL
from clustviz.distance.measures import Domain
from clustviz.distance.points import MeasuredPoints
from clustviz.documents import Math, NumberStyle

_SAFE_RANGE = (1e-100, 1e100)  # a sum of powers outside it may overflow or underflow
_MOST_LISTED = 6
_DECIMALS = 15  # 1 - s has no more, and should not read 1e-16 for equal points
_BOTH_ZERO = msg("Both rows contain only 0s, so they count as identical: 0 / 0 is taken as 1.")


@dataclass(frozen=True, eq=False)
class Terms:
    """One column of the working, with an entry for each coordinate. NaN is an entry left out."""

    heading: str  # LaTeX
    values: Floats
    summed: bool = True

    @property
    def total(self) -> float:
        return float(np.nansum(self.values))


@dataclass(frozen=True)
class Substitution:
    """A definition's right-hand side: LaTeX with %s for each number that is put in."""

    latex: str
    operands: tuple[float, ...] = ()

    def written(self, numbers: NumberStyle) -> Math:
        return Math(self.latex % tuple(numbers(operand).latex for operand in self.operands))


@dataclass(frozen=True, eq=False)
class Working:
    terms: tuple[Terms, ...]
    substituted: Substitution
    value: float  # what that comes to: the similarity if the measure has one, else the distance
    remarks: tuple[Message, ...] = ()
    similarity: bool = False

    @property
    def distance(self) -> float:
        return round(1 - self.value, _DECIMALS) if self.similarity else self.value


def work_out(space: MeasuredPoints, x: Floats, y: Floats) -> Working:
    """`x` and `y` are in prepared coordinates, except that binary ones are already 0s and 1s."""
    binary = space.measure.domain is Domain.BINARY
    with np.errstate(all="ignore"):
        working = (_binary if binary else _WORKINGS[space.measure.name])(space, x, y)
    return replace(working, similarity=space.measure.similarity)


def distance_between(space: MeasuredPoints, one: int, other: int) -> float:
    """For a single pair on the GUI thread, where no kernel may be compiled."""
    if space.given:
        return float(space.rule.given[one, other])
    return work_out(space, coordinates(space, one), coordinates(space, other)).distance


def coordinates(space: MeasuredPoints, point: int) -> Floats:
    """A point as `work_out` takes it."""
    binary = space.measure.domain is Domain.BINARY
    return np.asarray((space.points if binary else space.prepared.points)[point])


def signed(value: float) -> str:
    """With a true minus sign, in place of a hyphen."""
    return number(value).replace("-", "−")


def _written(latex: str, *values: float) -> Substitution:
    return Substitution(latex, values)


def _differences(x: Floats, y: Floats, *, summed: bool = False) -> Terms:
    return Terms("|P - Q|", np.abs(x - y), summed)


def _euclidean(space: MeasuredPoints, x: Floats, y: Floats) -> Working:
    squares = Terms("(P - Q)^{2}", (x - y) ** 2)
    terms = Terms("P - Q", x - y, summed=False), squares
    return Working(terms, _written(r"\sqrt{%s}", squares.total), squares.total**0.5)


def _manhattan(space: MeasuredPoints, x: Floats, y: Floats) -> Working:
    differences = _differences(x, y, summed=True)
    return Working((differences,), _listed(differences.values, " + "), differences.total)


def _chebyshev(space: MeasuredPoints, x: Floats, y: Floats) -> Working:
    differences = _differences(x, y)
    name = space.prepared.coordinate_name(int(differences.values.argmax()))
    remark = msg(
        "“{name}” has the largest difference, so that difference is the distance.", name=name
    )
    substituted = _listed(differences.values, ", ", r"\max({})")
    return Working(
        (differences,),
        substituted,
        differences.values.max(),
        (remark,) if differences.total else (),
    )


def _listed(values: Floats, between: str, around: str = "{}") -> Substitution:
    shown = values[:_MOST_LISTED]
    terms = ["%s"] * len(shown) + [r"\cdots"] * (len(values) > len(shown))
    return _written(around.format(between.join(terms)), *shown)


def _minkowski(space: MeasuredPoints, x: Floats, y: Floats) -> Working:
    order, differences = space.rule.order, _differences(x, y)
    if order == np.inf:
        return _chebyshev(space, x, y)
    powers = Terms(f"|P - Q|^{{{order:g}}}", differences.values**order)
    root, largest = f"^{{1/{order:g}}}", differences.values.max()
    if largest == 0 or _SAFE_RANGE[0] < powers.total < _SAFE_RANGE[1]:
        return Working(
            (differences, powers),
            _written("(%s)" + root, powers.total),
            powers.total ** (1 / order),
        )
    powers = Terms(f"(|P - Q| / m)^{{{order:g}}}", (differences.values / largest) ** order)
    return Working(
        (differences, powers),
        _written(r"%s \times (%s)" + root, largest, powers.total),
        largest * powers.total ** (1 / order),
        (
            msg(
                "The largest difference m is factored out first, so that the powers do not become "
                "too large or too small."
            ),
        ),
    )


def _mahalanobis(space: MeasuredPoints, x: Floats, y: Floats) -> Working:
    whitening = space.transform.whitening
    size, rank = whitening.shape
    weighted = whitening @ ((x - y) @ whitening)
    products = Terms(r"u \cdot v", (x - y) * weighted)
    total = max(products.total, 0.0)
    remark = (
        msg("S is the covariance matrix (divided by n − 1). It has full rank, {rank}.", rank=rank)
        if rank == size
        else msg(
            "S is the covariance matrix (divided by n − 1). It has rank {rank} of {size}, so the "
            "columns are standardised and its pseudo-inverse is used.",
            rank=rank,
            size=size,
        )
    )
    u, v = Terms("u = P - Q", x - y, summed=False), Terms("v = S^{-1}u", weighted, summed=False)
    return Working((u, v, products), _written(r"\sqrt{%s}", total), total**0.5, (remark,))


def _canberra(space: MeasuredPoints, x: Floats, y: Floats) -> Working:
    differences, sizes = _differences(x, y), Terms("|P| + |Q|", np.abs(x) + np.abs(y), summed=False)
    ratios = Terms(r"\frac{|P - Q|}{|P| + |Q|}", np.nan_to_num(differences.values / sizes.values))
    remarks = () if sizes.values.all() else (msg("A term of 0 / 0 counts as 0."),)
    return Working(
        (differences, sizes, ratios), _listed(ratios.values, " + "), ratios.total, remarks
    )


def _czekanowski(space: MeasuredPoints, x: Floats, y: Floats) -> Working:
    shared, both = Terms(r"\min(P, Q)", np.minimum(x, y)), Terms("P + Q", x + y)
    substituted = _written(r"\frac{2 \times %s}{%s}", shared.total, both.total)
    if not both.total:
        return Working((shared, both), substituted, 1.0, (_BOTH_ZERO,))
    return Working((shared, both), substituted, 2 * shared.total / both.total)


def _angle(x: Floats, y: Floats, u: str, v: str) -> Working:
    terms = Terms(u + v, x * y), Terms(u + "^{2}", x * x), Terms(v + "^{2}", y * y)
    product, xx, yy = (column.total for column in terms)
    cosine = np.clip(np.divide(product, xx**0.5 * yy**0.5), -1, 1)
    return Working(
        terms, _written(r"\frac{%s}{\sqrt{%s \times %s}}", product, xx, yy), float(cosine)
    )


def _cosine(space: MeasuredPoints, x: Floats, y: Floats) -> Working:
    working = _angle(x, y, "P", "Q")
    degrees = np.degrees(np.arccos(working.value))
    return replace(working, remarks=(msg("The angle is {degrees:.1f}°.", degrees=degrees),))


def _correlation(space: MeasuredPoints, x: Floats, y: Floats) -> Working:
    u, v = Terms("u", x - x.mean(), summed=False), Terms("v", y - y.mean(), summed=False)
    working = _angle(u.values, v.values, "u", "v")
    if space.prepared.by_columns and space.prepared.is_standardised and not space.prepared.axes:
        centred = msg("The means are already 0, so u is P and v is Q. s is Pearson's r.")
        return replace(working, remarks=(centred,))
    remark = msg(
        "u and v are P and Q minus their own means, {x} and {y}. s is Pearson's r.",
        x=x.mean(),
        y=y.mean(),
    )
    return replace(working, terms=(u, v, *working.terms), remarks=(remark,))


def _binary(space: MeasuredPoints, x: Floats, y: Floats) -> Working:
    cells = x * y, x * (1 - y), (1 - x) * y, (1 - x) * (1 - y)
    terms = tuple(
        Terms(letter, np.where(cell, 1.0, np.nan))
        for letter, cell in zip("abcd", cells, strict=True)
    )
    a, b, c, d = (int(column.total) for column in terms)
    above, below, top, bottom = {
        "matching": (a + d, len(x), f"{a} + {d}", f"{a} + {b} + {c} + {d}"),
        "jaccard": (a, a + b + c, f"{a}", f"{a} + {b} + {c}"),
        "dice": (2 * a, 2 * a + b + c, rf"2 \times {a}", rf"2 \times {a} + {b} + {c}"),
        "rogers-tanimoto": (a + d, len(x) + b + c, f"{a} + {d}", f"{a} + {d} + 2({b} + {c})"),
        "russell-rao": (a, len(x), f"{a}", f"{a} + {b} + {c} + {d}"),
    }[space.measure.name]
    substituted = _written(rf"\frac{{{top}}}{{{bottom}}}")
    if not below:
        return Working(terms, substituted, 1.0, (_BOTH_ZERO,))
    return Working(terms, substituted, above / below, (_about_absences(a, b + c, d),))


def _about_absences(both: int, one: int, neither: int) -> Message:
    if not neither:
        return msg("No column is 0–0 here, so simple matching and Jaccard agree.")
    return plural(
        "Counting the {n} column of 0–0 as agreement gives s = {counted} (simple matching); "
        "leaving it out gives s = {ignored} (Jaccard).",
        "Counting the {n} columns of 0–0 as agreement gives s = {counted} (simple matching); "
        "leaving them out gives s = {ignored} (Jaccard).",
        n=neither,
        counted=(both + neither) / (both + one + neither),
        ignored=both / (both + one) if both + one else 1,
    )


def _gower(space: MeasuredPoints, x: Floats, y: Floats) -> Working:
    kinds = space.rule.kinds
    u, v = space.embed(np.array([x, y]))
    scores = 1 - np.abs(u - v).clip(max=1)
    absences = (kinds == ASYMMETRIC) & (u + v == 0) & (space.rule.weights > 0)
    scores[absences] = np.nan
    weights = Terms("w", np.where(np.isnan(scores), 0.0, space.rule.weights))
    weighted = Terms(r"w \cdot s", weights.values * scores)
    declared = np.array([column.kind for column in space.prepared.columns])
    numbers, ranks = ((kinds == INTERVAL) & (declared == k) for k in (Kind.NUMERIC, Kind.ORDINAL))
    widths = np.where(numbers, space.prepared.widths, np.nan)
    remarks = {
        msg(
            "For a numeric column, the similarity is 1 − |P − Q| / R, where R is the column's "
            "range."
        ): numbers.any(),
        msg(
            "An ordinal column is treated like a numeric one, using the ranks of its values."
        ): ranks.any(),
        msg(
            "For a categorical column, the similarity is 1 if the two values agree, and 0 if not."
        ): (kinds != INTERVAL).any(),
        msg("A column with a missing value is skipped."): np.isnan(u + v).any(),
        msg("An asymmetric column is skipped if both values are 0 (absent)."): absences.any(),
        msg("Nothing is left to compare, so s is set by convention."): not weights.total,
    }
    value = weighted.total / weights.total if weights.total else float(absences.any())
    even = bool((space.rule.weights == 1).all())
    terms = Terms("R", widths, summed=False), Terms("s", scores, summed=even)
    return Working(
        terms if even else (*terms, weights, weighted),
        _written(r"\frac{%s}{%s}", weighted.total, weights.total),
        value,
        tuple(remark for remark, applies in remarks.items() if applies),
    )


_WORKINGS: dict[str, Callable[[MeasuredPoints, Floats, Floats], Working]] = {
    "euclidean": _euclidean,
    "manhattan": _manhattan,
    "minkowski": _minkowski,
    "chebyshev": _chebyshev,
    "mahalanobis": _mahalanobis,
    "canberra": _canberra,
    "czekanowski": _czekanowski,
    "cosine": _cosine,
    "correlation": _correlation,
    "gower": _gower,
}

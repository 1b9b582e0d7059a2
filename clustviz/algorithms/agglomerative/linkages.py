"""The five ways to measure between clusters, as a textbook states them."""

from dataclasses import dataclass

import numpy as np

from clustviz.core.jit.kernel import kernel
from clustviz.core.messages import Message, msg

SINGLE, COMPLETE, AVERAGE, CENTROID, WARD = range(5)

_HUGE = 2.0**300


@kernel(inline=True)
def to_union(rule: int, a: float, b: float, ab: float, na: float, nb: float, nc: float) -> float:
    """The distance from a cluster C to the union of A and B (Lance and Williams, 1967).

    It takes `a` = d(A, C), `b` = d(B, C), `ab` = d(A, B) and the three sizes.
    """
    near, far = (a, b) if a < b else (b, a)
    if rule == SINGLE:
        return near
    if rule == COMPLETE:
        return far
    if rule == AVERAGE:  # rounding must not carry the mean outside the two
        return min(far, max(near, (na * a + nb * b) / (na + nb)))
    unit = 1.0 if far < _HUGE else 1 / _HUGE  # so that no square overflows
    a, b, ab = a * unit, b * unit, ab * unit
    if rule == CENTROID:
        square = (na * a * a + nb * b * b - na * nb * ab * ab / (na + nb)) / (na + nb)
    else:
        square = ((na + nc) * a * a + (nb + nc) * b * b - nc * ab * ab) / (na + nb + nc)
    value: float = np.sqrt(square if square > 0 else 0.0) * (1.0 if far < _HUGE else _HUGE)
    return value


@dataclass(frozen=True)
class Linkage:
    name: str
    label: Message
    height_name: Message
    formula: str
    rule: int
    working: str  # `to_union`, written out for a calculation by hand

    @property
    def needs_means(self) -> bool:
        return self.rule in (CENTROID, WARD)


LINKAGES = {
    linkage.name: linkage
    for linkage in (
        Linkage(
            "ward",
            msg("Ward"),
            msg("Ward distance"),
            r"d(A, B) = \sqrt{\frac{2 n_A n_B}{n_A + n_B}} \, \|\mu_A - \mu_B\|",
            WARD,
            "√(({nac}×{a}² + {nbc}×{b}² − {nc}×{ab}²) / {nabc})",
        ),
        Linkage(
            "single",
            msg("Single"),
            msg("Minimum distance"),
            r"d(A, B) = \min_{a \in A, b \in B} d(a, b)",
            SINGLE,
            "min({a}, {b})",
        ),
        Linkage(
            "complete",
            msg("Complete"),
            msg("Maximum distance"),
            r"d(A, B) = \max_{a \in A, b \in B} d(a, b)",
            COMPLETE,
            "max({a}, {b})",
        ),
        Linkage(
            "average",
            msg("Average"),
            msg("Mean distance"),
            r"d(A, B) = \frac{1}{n_A n_B} \sum_{a \in A} \sum_{b \in B} d(a, b)",
            AVERAGE,
            "({na}×{a} + {nb}×{b}) / {nab}",
        ),
        Linkage(
            "centroid",
            msg("Centroid"),
            msg("Centroid distance"),
            r"d(A, B) = \|\mu_A - \mu_B\|",
            CENTROID,
            "√(({na}×{a}² + {nb}×{b}²) / {nab} − {na}×{nb}×{ab}² / {nab}²)",
        ),
    )
}

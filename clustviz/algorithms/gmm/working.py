"""The working of EM: the responsibilities, and the new weights, means and covariances."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np

from clustviz.algorithms.gmm.mixture import Mixture
from clustviz.core.arrays import Floats
from clustviz.core.mathematics import MOST_TERMS
from clustviz.core.messages import Message, msg
from clustviz.distance.notation import MOST_CLUSTERS, Notation, ties
from clustviz.documents import (
    Block,
    Content,
    Formula,
    Marked,
    Math,
    Request,
    Table,
    Text,
    abridged,
    added,
    divided,
    tex,
)
from clustviz.documents.notes import MOST_COLUMNS, clusters_note, columns_note
from clustviz.space import Space

_MOST_IN_TABLE = 3  # columns, whose products are listed for each point
_DENSITY = (
    r"\mathcal{N}_k(x) = \frac{\exp({-q} / 2)}{\sqrt{(2\pi)^d \, \det \, \Sigma_k}}, \quad "
    r"q = (x - \mu_k)^\top \Sigma_k^{-1} (x - \mu_k)"
)


def started(space: Space, mixture: Mixture, sentence: Message, request: Request) -> Iterator[Block]:
    step = _Step(Notation(space, request).in_decimals, mixture)
    yield Text(sentence)
    yield from map(step.parameters, step.components)
    yield from step.notes()


def expected(
    space: Space, mixture: Mixture, likelihood: float, ending: Message | None, request: Request
) -> Iterator[Block]:
    """The last E step has an `ending`, which says why the run stops."""
    step = _Step(Notation(space, request).in_decimals, mixture)
    write, points = step.write, space.points[step.write.shown]
    shares, logs = mixture.responsibilities(points), mixture.log_density(points)
    with np.errstate(over="ignore", invalid="ignore"):
        densities = np.exp(logs)
        weighted = shares * densities[:, None]
    yield Text(
        msg(
            "Multiply each Gaussian's density at a point by its weight. These products add up to "
            "p(x). Each product divided by p(x) is that Gaussian's responsibility r for the "
            "point."
        )
    )
    yield Formula(Math(_DENSITY))
    yield from step.example(shares, weighted, densities)
    rows: list[list[Content]] = []
    for place, i in enumerate(write.shown):
        parts = map(write.numbers.scientific, [*weighted[place, step.components], densities[place]])
        responsibilities = (
            Marked(write.numbers.fixed(shares[place, k]), [i], strong=k == shares[place].argmax())
            for k in step.components
        )
        rows.append([write.name(i), *(Marked(value, [i]) for value in parts), *responsibilities])
    products = (tex(r"\pi_{$k} \mathcal{N}_{$k}", k=k) for k in step.components)
    header = [*products, tex("p(x)"), *(tex("r_{$k}", k=k) for k in step.components)]
    yield Table([msg("Point"), *header], rows)
    yield from write.note()
    yield from clusters_note(len(step.components), len(mixture.weights))
    for i, row in zip(write.shown, shares, strict=True):
        if ties(row, row.max()).sum() > 1:
            yield Text(
                msg(
                    "There is a tie: two Gaussians are equally responsible for point {name}. That "
                    "affects only its colour, because the M step uses the responsibilities.",
                    name=write.name(i),
                )
            )
    total = write.sum(mixture.log_density(space.points), write.members, likelihood)
    yield Formula(tex(r"\ln L = \sum \ln p(x) = $total", total=total), strong=True)
    if ending:
        yield Text(ending)


def maximised(
    space: Space, earlier: Mixture, mixture: Mixture, request: Request
) -> Iterator[Block]:
    step = _Step(Notation(space, request).in_decimals, mixture)
    shares = earlier.blend(np.eye(len(mixture.weights))[:, step.components])
    yield Text(
        msg(
            "Estimate each Gaussian again, weighting each point by its responsibility r. Below, u "
            "is a point minus the new mean."
        )
    )
    for k, share in zip(step.components, shares.T, strict=True):
        yield Text(Marked(msg("Gaussian {k}", k=k), strong=True))
        yield from step.estimate(k, share)
    if mixture.family.covariance_type == "tied":
        yield Text(msg("All the Gaussians share one covariance matrix."))
        end = step.write.numbers.equals_matrix(step.covariances[0])
        line = tex(r"\Sigma = \frac{1}{$n} \sum_k W_k $end", n=len(space), end=end)
        yield Formula(line, strong=True)
    if mixture.floored.any():
        yield Text(msg("A variance that was nearly 0 was raised to a small minimum."), note=True)
    yield from step.write.note()
    yield from step.notes()


@dataclass(frozen=True, eq=False)
class _Step:
    write: Notation
    mixture: Mixture

    @property
    def size(self) -> int:
        return self.write.space.dimensions

    @cached_property
    def components(self) -> list[int]:
        """All of a few, or else those most responsible for the points shown."""
        if len(self.mixture.weights) <= MOST_CLUSTERS:
            return list(range(len(self.mixture.weights)))
        shares = self.mixture.responsibilities(self.write.space.points[self.write.shown])
        return sorted(set(shares.argmax(axis=1).tolist()))

    @cached_property
    def covariances(self) -> Floats:
        return self.mixture.covariances(np.eye(self.size, min(self.size, MOST_COLUMNS)))

    def notes(self) -> Iterator[Block]:
        yield from columns_note(self.size)
        yield from clusters_note(len(self.components), len(self.mixture.weights))

    def parameters(self, k: int) -> Formula:
        numbers = self.write.numbers
        line = tex(
            r"\pi_{$k} $weight, \quad \mu_{$k} $mean, \quad \Sigma_{$k} $covariance",
            k=k,
            weight=numbers.equals(self.mixture.weights[k]),
            mean=self._equals_mean(k),
            covariance=numbers.equals_matrix(self.covariances[k]),
        )
        return Formula(line)

    def example(self, shares: Floats, weighted: Floats, densities: Floats) -> Iterator[Block]:
        """One row of the table in full, for the point whose Gaussian is least certain."""
        if self.size > MOST_COLUMNS:
            return
        write, place = self.write, int(shares.max(axis=1).argmin())
        numbers, point = write.numbers, write.shown[place]
        yield Text(msg("For example, for point {name}:", name=write.name(point)))
        for k in self.components:
            offset = write.space.points[point] - self.mixture.means[k]
            spreads = np.sqrt(self.mixture.variances[k])
            correlations = self.covariances[k] / spreads / spreads[:, None]
            q = (offset / spreads) @ np.linalg.pinv(correlations) @ (offset / spreads)
            with np.errstate(over="ignore"):
                determinant = np.linalg.det(self.covariances[k])
            line = tex(
                r"\pi_{$k} \mathcal{N}_{$k} = $weight \times \frac{\exp({-$q} / 2)}"
                r"{\sqrt{(2\pi)^{$d} \times $det}} \approx $value",
                k=k,
                weight=numbers(self.mixture.weights[k]),
                q=numbers(q),
                d=self.size,
                det=numbers.scientific(determinant),
                value=numbers.scientific(weighted[place, k]),
            )
            yield Formula(line, [point])
        k = int(shares[place].argmax())
        line = tex(
            r"r_{$k} = \frac{\pi_{$k} \mathcal{N}_{$k}}{p(x)} = \frac{$own}{$all} \approx $share",
            k=k,
            own=numbers.scientific(weighted[place, k]),
            all=numbers.scientific(densities[place]),
            share=numbers(shares[place, k]),
        )
        yield Formula(line, [point])

    def estimate(self, k: int, shares: Floats) -> Iterator[Block]:
        write, numbers, points = self.write, self.write.numbers, self.write.space.points
        weight = self.mixture.weights[k]
        size = weight * len(points)
        counted = added(abridged(len(points), lambda i: numbers.fixed(shares[i]).about(i)))
        end = numbers.equals(size, *shares[:MOST_TERMS])
        yield Formula(tex("n_{$k} = $sum $end", k=k, sum=counted, end=end))
        line = tex(
            r"\pi_{$k} = \frac{$size}{$n} $end",
            k=k,
            size=numbers(size),
            n=len(points),
            end=numbers.equals(weight, size),
        )
        yield Formula(line, strong=True)

        def term(i: int) -> Math:
            x = numbers.factor(points[i, 0]) if self.size == 1 else write.position(points[i])
            return tex(r"$r \times $x", r=numbers.fixed(shares[i]), x=x).about(i)

        terms = added(abridged(len(points), term))
        line = tex(
            r"\mu_{$k} = \frac{1}{$size} [$terms] $end",
            k=k,
            size=numbers(size),
            terms=terms,
            end=self._equals_mean(k),
        )
        yield Formula(line, strong=True)
        yield from self._covariance(k, shares, size)

    def _covariance(self, k: int, shares: Floats, size: float) -> Iterator[Block]:
        numbers, family = self.write.numbers, self.mixture.family
        offsets = self.write.space.points - self.mixture.means[k]
        first = offsets[:, :MOST_COLUMNS]
        scatter = (first.T * shares) @ first
        if self.size <= _MOST_IN_TABLE:
            yield self._products(offsets, shares, scatter)
        end, n = numbers.equals_matrix(self.covariances[k]), numbers(size)
        if family.covariance_type == "tied":
            line = tex(r"W_{$k} = \sum r \, u u^\top $w", k=k, w=numbers.equals_matrix(scatter))
        elif family.covariance_type == "spherical":
            sums = shares @ offsets**2
            line = tex(
                r"\sigma_{$k}^2 = $mean $end, \quad \Sigma_{$k} = \sigma_{$k}^2 I",
                k=k,
                mean=divided(
                    abridged(self.size, lambda j: numbers(sums[j])),
                    tex(r"$d \times $n", d=self.size, n=n),
                ),
                end=numbers.equals(self.covariances[k, 0, 0], *sums[:MOST_TERMS]),
            )
        else:
            w = numbers.matrix(np.diag(scatter.diagonal()) if family.diagonal else scatter)
            line = tex(r"\Sigma_{$k} = \frac{1}{$n} $w $end", k=k, n=n, w=w, end=end)
        yield Formula(line, strong=family.covariance_type != "tied")

    def _products(self, offsets: Floats, shares: Floats, scatter: Floats) -> Table:
        write, numbers, diagonal = self.write, self.write.numbers, self.mixture.family.diagonal
        pairs = combinations_with_replacement(range(self.size), 2)
        used = [(a, b) for a, b in pairs if a == b or not diagonal]
        style = numbers.fixed if np.abs(scatter).max() > 0.1 else numbers
        rows: list[list[Content]] = []
        for i in write.shown:
            products = (style(shares[i] * offsets[i, a] * offsets[i, b]) for a, b in used)
            cells = numbers.fixed(shares[i]), write.position(offsets[i]), *products
            rows.append([write.name(i), *(Marked(cell, [i]) for cell in cells)])
        sums: list[Content] = [msg("Sum"), numbers(shares.sum()), ""]
        sums += (numbers(scatter[pair]) for pair in used)
        rows.append([Marked(cell, strong=True) for cell in sums])
        header = (
            tex(r"r \, u_{$a}^2" if a == b else r"r \, u_{$a} u_{$b}", a=a + 1, b=b + 1)
            for a, b in used
        )
        return Table([msg("Point"), tex("r"), tex("u"), *header], rows)

    def _equals_mean(self, k: int) -> Math:
        mean = self.mixture.means[k]
        sign = self.write.numbers.relation(*mean[:MOST_COLUMNS])
        return tex("$sign $mean", sign=sign, mean=self.write.position(mean))

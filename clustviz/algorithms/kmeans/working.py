"""The working of each half-step of Lloyd's algorithm, from the run's history and its costs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustviz.algorithms.contract import uses_medians
from clustviz.algorithms.kmeans.costs import least_costs, own_costs
from clustviz.algorithms.kmeans.history import HalfStep, History, StepKind
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg
from clustviz.core.timeline import unassigned
from clustviz.distance.notation import Notation, few_of, ties
from clustviz.documents import (
    Block,
    Content,
    Formula,
    Marked,
    Math,
    Request,
    Table,
    Text,
    added,
    divided,
    joined,
    set_of,
    tex,
    vector,
)
from clustviz.documents.notes import (
    BY_ROUNDING,
    MOST_COLUMNS,
    clusters_note,
    columns_note,
    first_in_data,
)
from clustviz.space import Space

_MOST_IN_VECTOR = 12  # terms of all the means of one centre, on one line
_MOST_IN_TABLE = 3  # coordinates of a point, beside its distances


def half_step(
    space: Space, history: History, index: int, request: Request, members: Ints | None = None
) -> Iterator[Block]:
    """`members` are the points that were clustered, if not all of the Space."""
    step = _Step(Notation(space, request, members), history, index)
    return {
        StepKind.ASSIGN: step.assignment,
        StepKind.RELOCATE: step.relocation,
        StepKind.UPDATE: step.update,
    }[step.record.kind]()


def centre(k: int) -> Math:
    return tex(r"\mu_{$k}", k=k)


@dataclass(frozen=True, eq=False)
class _Step:
    write: Notation
    history: History
    index: int

    @property
    def record(self) -> HalfStep:
        return self.history.half_steps[self.index]

    @property
    def medians(self) -> bool:
        return uses_medians(self.write.space.measure)

    @cached_property
    def labels(self) -> Ints:
        return self._labels_after(self.index)

    @cached_property
    def centres(self) -> Floats:
        """In prepared coordinates."""
        return self.write.space.transform.backward(self.record.centres)

    @cached_property
    def clusters(self) -> list[int]:
        return self.write.clusters(len(self.centres), self.labels)

    def assignment(self) -> Iterator[Block]:
        write, points = self.write, self.write.space.points[self.write.shown]
        costs = np.array(
            [least_costs(points, c[None], self.medians) for c in self.record.centres]
        ).T
        positions = [
            tex("$mu = $at", mu=centre(k), at=write.position(self.centres[k]))
            for k in self.clusters
        ]
        yield Formula(joined(positions, r", \quad "))
        if self.medians:
            yield Text(msg("Assign each point to the centre with the smallest Manhattan distance."))
        else:
            yield Text(
                msg(
                    "Assign each point to its nearest centre. That is the centre with the smallest "
                    "squared distance, so no square roots are needed."
                )
            )
        yield from self._example(costs)
        yield self._cost_table(costs)
        yield from write.note()
        yield from clusters_note(len(self.clusters), len(self.centres))
        yield from self._ties(costs)
        yield from self._total()
        if self.index:
            yield from self._changes()

    def update(self) -> Iterator[Block]:
        if self.medians:
            yield Text(msg("Move each centre to the median of its points, one column at a time."))
        else:
            yield Text(msg("Move each centre to the mean of its points, one column at a time."))
        for k in self.clusters:
            yield from self._moved(k)
        yield from columns_note(self.centres.shape[1])
        yield from clusters_note(len(self.clusters), len(self.centres))
        yield from self._total()

    def relocation(self) -> Iterator[Block]:
        write, k = self.write, int(self.record.joined[0])
        farthest = int(write.members[self.record.changed[0]])
        before, costs = self._labels_after(self.index - 1), self._own_costs(self.index - 1)
        yield Text(
            msg(
                "Cluster {k} has no points, so its centre cannot be updated. It takes the point "
                "that is farthest from its own centre, unless that point is alone in its cluster.",
                k=k,
            )
        )
        rows: list[list[Content]] = [
            [
                write.name(i),
                write.numbers(before[i]),
                Marked(write.numbers(costs[i]), [i], strong=i == farthest),
            ]
            for i in sorted({*write.shown, farthest})
        ]
        yield Table([msg("Point"), msg("Cluster"), self._cost(tex("x"), tex(r"\mu"))], rows)
        yield from write.note()
        if others := [
            write.name(i)
            for i in write.shown
            if i > farthest and ties(costs[i], costs[farthest]) and (before == before[i]).sum() > 1
        ]:
            yield first_in_data(others)
        yield placed(write, k, farthest)
        yield from self._total()

    def _labels_after(self, index: int) -> Ints:
        labels = unassigned(len(self.write.space))
        labels[self.write.members] = self.history.labels_after(index)
        return labels

    def _own_costs(self, index: int) -> Floats:
        members, costs = self.write.members, np.zeros(len(self.write.space))
        centres, labels = self.history.half_steps[index].centres, self.history.labels_after(index)
        costs[members] = own_costs(self.write.space.points[members], centres, labels, self.medians)
        return costs

    def _cost(self, point: Math, mu: Math) -> Math:
        return tex("d($x, $mu)" if self.medians else "d($x, $mu)^2", x=point, mu=mu)

    def _example(self, costs: Floats) -> Iterator[Block]:
        """One row of the table in full, for a point that is not on a centre if there is one."""
        write, place = self.write, int((costs.min(axis=1) > 0).argmax())
        point = write.shown[place]
        x = write.space.prepared.points[point]
        if len(x) > MOST_COLUMNS or write.space.measure.name == "mahalanobis":
            return
        yield Text(msg("For example, for point {name}:", name=write.name(point)))
        term = r"\left|$d\right|" if self.medians else r"\left($d\right)^2"
        for k in self.clusters:
            differences = map(write.numbers.difference, x, self.centres[k])
            line = tex(
                "$cost = $terms $end",
                cost=self._cost(write.symbol(point), centre(k)),
                terms=added(tex(term, d=difference) for difference in differences),
                end=write.numbers.equals(costs[place, k], *x, *self.centres[k]),
            )
            yield Formula(line, [point])

    def _cost_table(self, costs: Floats) -> Table:
        write, points = self.write, self.write.space.prepared.points
        before = self._labels_after(max(self.index - 1, 0))
        numbers = write.numbers.uniform(costs[:, self.clusters])
        rows: list[list[Content]] = []
        for i, row in zip(write.shown, costs, strict=True):
            own = int(self.labels[i])
            at = (" ", write.position(points[i])) if points.shape[1] <= _MOST_IN_TABLE else ()
            cells = (Marked(numbers(row[k]), [i], strong=k == own) for k in self.clusters)
            cluster = (
                write.numbers(own)
                if before[i] == own
                else Marked(f"{before[i]} → {own}", strong=True)
            )
            rows.append([Marked((write.name(i), *at), [i]), *cells, cluster])
        heads = (self._cost(tex("x"), centre(k)) for k in self.clusters)
        return Table([msg("Point"), *heads, msg("Cluster")], rows)

    def _ties(self, costs: Floats) -> Iterator[Block]:
        for i, row in zip(self.write.shown, costs, strict=True):
            if len(tied := np.flatnonzero(ties(row, row.min())).tolist()) > 1:
                by_number = msg("The lowest cluster number is chosen.")
                yield Text(
                    msg(
                        "There is a tie: point {name} is equally near to the centres {centres}. "
                        "{rule}",
                        name=self.write.name(i),
                        centres=[centre(k) for k in tied],
                        rule=by_number if self.labels[i] == tied[0] else BY_ROUNDING,
                    )
                )

    def _moved(self, k: int) -> Iterator[Block]:
        write, members = self.write, np.flatnonzero(self.labels == k)
        columns, marked = write.space.prepared.points[members, :MOST_COLUMNS].T, few_of(members)
        yield Formula(tex("C_{$k} = $set", k=k, set=write.set(members)), marked)
        end = tex(
            "$sign $at",
            sign=write.numbers.relation(*self.centres[k, :MOST_COLUMNS]),
            at=write.position(self.centres[k]),
        )
        if (
            len(members) > 1
            and 1 < len(columns) <= _MOST_IN_TABLE
            and columns.size <= _MOST_IN_VECTOR
            and not self.medians
        ):
            means = vector(divided(write.terms(x, members), len(members)) for x in columns)
            end = tex("= $means $end", means=means, end=end)
        elif len(members) > 1:
            for j, values in enumerate(columns):
                name = f"{write.space.prepared.coordinate_name(j)}:"
                middle = self._middle(values, members, self.centres[k, j])
                yield Formula(tex(r"$name \quad $middle", name=name, middle=middle), marked)
        yield Formula(tex("$mu $end", mu=centre(k), end=end), marked, strong=True)

    def _middle(self, values: Floats, members: Ints, middle: float) -> Math:
        write = self.write
        if not self.medians:
            return write.mean(values, members, middle)
        order = values.argsort(kind="stable")
        listed = set_of(write.terms(values[order], members[order]))
        return tex(r"\text{median} $listed $end", listed=listed, end=write.numbers.equals(middle))

    def _total(self) -> Iterator[Block]:
        members = self.write.members
        if self.medians:
            yield Text(
                msg("The cost J is the sum of the distances from the points to their own centres.")
            )
        else:
            yield Text(
                msg(
                    "The cost J is the sum of the squared distances from the points to their own "
                    "centres."
                )
            )
        costs, total = self._own_costs(self.index)[members], self.history.costs()[self.index]
        yield Formula(tex("J = $sum", sum=self.write.sum(costs, members, total)), strong=True)

    def _changes(self) -> Iterator[Block]:
        changed = self.write.members[self.record.changed]
        if not len(changed):
            yield Text(
                msg(
                    "No point changed cluster, so the centres stay where they are and K-means "
                    "stops."
                )
            )
            return
        yield Text(msg("These points changed cluster: {points}.", points=self.write.set(changed)))


def placed(write: Notation, k: int, point: int) -> Formula:
    """A centre that is put on a point."""
    at = write.position(write.space.prepared.points[point])
    line = tex("$mu = x_{$name} = $at", mu=centre(k), name=write.symbol(point), at=at)
    return Formula(line, [point], strong=True)

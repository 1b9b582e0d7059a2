"""The working of the choice of starting centres."""

from collections.abc import Iterator, Sequence

from clustviz.algorithms.contract import uses_medians
from clustviz.algorithms.kmeans.costs import least_costs
from clustviz.algorithms.kmeans.seeding import Pick
from clustviz.algorithms.kmeans.working import centre, placed
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.distance.notation import MOST_CLUSTERS, Notation, ties
from clustviz.documents import Block, Formula, Marked, Math, Request, Table, Text, tex
from clustviz.documents.notes import clusters_note, first_in_data
from clustviz.space import Space


def given(space: Space, centres: Floats, request: Request) -> Iterator[Block]:
    write, shown = Notation(space, request), centres[:MOST_CLUSTERS]
    yield Text(msg("The starting centres are given."))
    for k, position in enumerate(shown):
        yield Formula(tex("$mu = $at", mu=centre(k), at=write.position(position)))
    yield from clusters_note(len(shown), len(centres))


def at_random(space: Space, picks: Sequence[Pick], request: Request) -> Iterator[Block]:
    write, shown = Notation(space, request), picks[:MOST_CLUSTERS]
    yield Text(msg("Draw K different points at random, and put a centre on each."))
    for k, pick in enumerate(shown):
        yield placed(write, k, pick.point)
    yield from clusters_note(len(shown), len(picks))


def picked(
    space: Space, picks: Sequence[Pick], farthest: bool, request: Request
) -> Iterator[Block]:
    """The last of the picks has just been made, as the farthest point or else by K-means++."""
    write, (*earlier, pick) = Notation(space, request), picks
    if earlier:
        medians = uses_medians(space.measure)
        weights = least_costs(space.points, space.points[[p.point for p in earlier]], medians)
        yield Text(msg("D(x) is the distance from x to the nearest centre chosen so far."))
        yield from (_farthest if farthest else _drawn)(write, pick, weights, medians)
    else:
        yield Text(msg("Draw the first centre at random. Every point has the same probability."))
        yield Formula(tex(r"P(x) = \frac{1}{$n}", n=len(space)))
    yield placed(write, len(earlier), pick.point)


def _farthest(write: Notation, pick: Pick, weights: Floats, medians: bool) -> Iterator[Block]:
    distances = weights if medians else weights**0.5
    rows = [
        [write.name(i), Marked(write.numbers(distances[i]), [i], strong=i == pick.point)]
        for i in sorted({*write.shown, pick.point})
    ]
    yield Table([msg("Point"), tex("D(x)")], rows)
    yield from write.note()
    yield Text(msg("Point {name} is the farthest.", name=write.name(pick.point)))
    if others := [
        write.name(i) for i in write.shown if i > pick.point and ties(weights[i], pick.cost)
    ]:
        yield first_in_data(others)


def _drawn(write: Notation, pick: Pick, weights: Floats, medians: bool) -> Iterator[Block]:
    numbers, total, name = write.numbers, float(weights.sum()), write.name(pick.point)
    weight = tex("D(x)" if medians else "D(x)^2")
    yield Formula(tex(r"\sum_x $w = $sum", w=weight, sum=write.sum(weights, write.members, total)))
    rows = []
    for i in sorted({*write.shown, pick.point}):
        chance = weights[i] / (total or 1.0)
        share = tex(
            "$w / $total $sign $p",
            w=numbers.decimal(weights[i]),
            total=numbers.decimal(total),
            sign=write.decimals.relation(chance, weights[i], total if chance else 0),
            p=numbers.decimal(chance),
        )
        cells = write.name(i), numbers(weights[i]), Math(share.latex, chance)
        rows.append([Marked(cell, [i], strong=i == pick.point) for cell in cells])
    yield Table([msg("Point"), weight, tex("P(x)")], rows)
    yield from write.note()
    yield Text(
        msg("One point is drawn with these probabilities. It is point {name}.", name=name)
        if pick.candidates == 1
        else msg(
            "With these probabilities, {n} points are drawn. Of those, point {name} is kept, "
            "because it gives the smallest J.",
            n=pick.candidates,
            name=name,
        )
    )

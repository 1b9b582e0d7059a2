"""The working of DBSCAN: each neighbourhood by name, the point's type, and the queue."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from clustviz.algorithms.dbscan.frontier import Visits
from clustviz.core.arrays import Ints
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import NOISE
from clustviz.distance.notation import Notation, few_of, ties
from clustviz.documents import Block, Content, Formula, Marked, Request, Table, Text, tex
from clustviz.space import Space

NEIGHBOURHOOD = r"N_\varepsilon(p) = \{q : d(p, q) \le \varepsilon\}"


@dataclass(frozen=True, eq=False)
class Steps:
    space: Space
    eps: float
    min_samples: int
    visits: Visits
    neighbours: Callable[[int], Ints]

    def ready(self, sentence: Message, request: Request) -> Iterator[Block]:
        yield Text(sentence)
        yield Formula(tex(NEIGHBOURHOOD))
        yield Text(
            msg(
                "Go through the points in the order of the data. A point that joins a cluster "
                "waits in a queue until its own neighbourhood is examined."
            )
        )

    def examined(
        self, point: int, visited: int, joined: int, sentence: Message, request: Request
    ) -> Iterator[Block]:
        """Afterwards, the queue is the run's own from `visited` up to `joined`."""
        write, visits = Notation(self.space, request), self.visits
        neighbours = self.neighbours(point)
        yield Text(msg("Examine the neighbourhood of point {name}.", name=write.name(point)))
        yield from self._distances(write, point, neighbours)
        line = tex(
            r"N_\varepsilon($p) = $set, \quad |N_\varepsilon($p)| = $n $sign $least",
            p=write.symbol(point),
            set=write.set(neighbours),
            n=len(neighbours),
            sign=tex(r"\ge" if visits.core[point] else "<"),
            least=self.min_samples,
        )
        yield Formula(line, few_of(neighbours))
        yield Text(sentence)
        if visits.turn[point] >= visited:  # it was skipped
            return
        k, waiting = int(visits.labels[point]), visits.queue[visited:joined]
        members = np.sort(visits.queue[visits.firsts[k] : joined])
        line = tex(
            r"C_{$k} = $set, \quad $queue = $waiting",
            k=k,
            set=write.set(members),
            queue=msg("queue"),
            waiting=tex("[$names]", names=write.names(waiting)) if len(waiting) else write.set([]),
        )
        yield Formula(line, few_of(members), strong=not len(waiting))

    def finished(self, request: Request) -> Iterator[Block]:
        write, visits = Notation(self.space, request), self.visits
        yield Text(
            msg(
                "A point that is not a core point is a border point if it is in the neighbourhood "
                "of a core point. Otherwise it is noise."
            )
        )
        around = {point: self.neighbours(point) for point in write.shown}
        rows: list[list[Content]] = []
        for point, neighbours in around.items():
            k = visits.labels[point]
            other = msg("Noise") if k == NOISE else msg("Border")
            listed = write.set(neighbours).bare if len(neighbours) <= request.most else "…"
            cells: list[Content] = [
                Marked(listed, few_of(neighbours)),
                Marked(write.numbers(len(neighbours)), few_of(neighbours)),
                msg("Core") if visits.core[point] else other,
                "–" if k == NOISE else write.numbers(k),
            ]
            rows.append([write.name(point), *cells])
        sets = tex(r"N_\varepsilon"), tex(r"|N_\varepsilon|")
        yield Table([msg("Point"), *sets, msg("Type"), msg("Cluster")], rows)
        yield from write.note()
        for point, neighbours in around.items():
            if len(rivals := np.unique(visits.labels[neighbours[visits.core[neighbours]]])) > 1:
                yield Text(
                    msg(
                        "There is a tie: border point {name} is within ε of core points of "
                        "clusters {clusters}. It stays in the cluster that reached it first.",
                        name=write.name(point),
                        clusters=rivals.tolist(),
                    )
                )
        yield from write.partition(visits.labels)

    def _distances(self, write: Notation, point: int, neighbours: Ints) -> Iterator[Block]:
        if not write.shows_all and not write.request.selected:
            write = write.within(neighbours)
        distances, shown = self.space.distances(point), write.shown
        numbers = write.decimals
        cells = (Marked(numbers(distances[i]), [point, i], strong=i in neighbours) for i in shown)
        yield Table([tex("d"), *map(write.name, shown)], [[write.name(point), *cells]])
        yield from write.note()
        if on_edge := [write.name(i) for i in shown if ties(distances[i], self.eps)]:
            note = msg("A distance of exactly ε counts as within ε: {names}.", names=on_edge)
            yield Text(note, note=True)

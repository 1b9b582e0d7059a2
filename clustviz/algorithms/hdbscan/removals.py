"""The sentence that says what removing the edges of one level does to the clusters."""

import numpy as np

from clustviz.algorithms.hdbscan.condensed import Condensed
from clustviz.core.arrays import Ints
from clustviz.core.messages import Message, msg, plural


def effect_of(tree: Condensed, level: int, min_size: int) -> Message:
    changes = range(*np.searchsorted(tree.changes.levels, [level, level + 1]))
    leaving = int(np.count_nonzero(tree.left_at == level))
    born = np.flatnonzero(tree.born_at == level)
    if not changes:
        return msg("This affects only points that are noise already.")
    if len(changes) > 1:
        return msg(
            "This changes {count} clusters. New clusters: {new}, new noise points: {noise}.",
            count=len(changes),
            new=np.count_nonzero(tree.takes_new_number[born]),
            noise=leaving,
        )
    k = tree.numbers[tree.changes.branches[changes[0]]]
    if len(born):
        return _split_sentence(tree, born, leaving)
    if leaving == tree.changes.sizes[changes[0]]:
        return msg("Cluster {k} disappears, and its last {n} points become noise.", k=k, n=leaving)
    return plural(
        "Cluster {k} loses {n} point. It becomes noise, because a cluster needs at least {size} "
        "connected points.",
        "Cluster {k} loses {n} points. They become noise, because a cluster needs at least {size} "
        "connected points.",
        n=leaving,
        k=k,
        size=min_size,
    )


def _split_sentence(tree: Condensed, children: Ints, leaving: int) -> Message:
    k = tree.numbers[children[0]]
    message = msg("Cluster {k} splits into {n} clusters.", k=k, n=len(children))
    if len(children) == 2:
        message = msg(
            "Cluster {k} splits: {kept} points stay, and {parted} become cluster {new}.",
            k=k,
            kept=tree.sizes[children[0]],
            parted=tree.sizes[children[1]],
            new=tree.numbers[children[1]],
        )
    if not leaving:
        return message
    return plural(
        "{split} Also, {n} point becomes noise.",
        "{split} Also, {n} points become noise.",
        n=leaving,
        split=message,
    )

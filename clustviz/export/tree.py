"""Writing a tree for other programs: as Newick, or as SciPy's linkage table."""

import os
import re
from pathlib import Path

from clustviz.core.arrays import Floats
from clustviz.core.files import replacing
from clustviz.core.jobs import checkpoint
from clustviz.data.export import write_rows
from clustviz.data.preparation import Prepared

NEWICK_SUFFIXES = (".nwk", ".newick", ".tree", ".tre")

_NEEDS_QUOTES = re.compile(r"[\s_()\[\]':;,]")


def write_tree(path: str | os.PathLike[str], linkage: Floats, prepared: Prepared) -> None:
    """As Newick if the suffix says so, or else as a table."""
    if Path(path).suffix.lower() in NEWICK_SUFFIXES:
        text = newick(linkage, prepared)
        with replacing(path) as stream:
            stream.write(f"{text}\n".encode(errors="replace"))
    else:
        left, right, sizes = linkage[:, [0, 1, 3]].astype(int).T
        write_rows(path, ["left", "right", "height", "size"], [left, right, linkage[:, 2], sizes])


def newick(linkage: Floats, prepared: Prepared) -> str:
    """A branch's length is the difference in height between its ends."""
    count, rows = len(linkage) + 1, linkage.tolist()
    parts = []
    waiting: list[int | str] = [";", 2 * count - 2]
    while waiting:
        checkpoint()
        item = waiting.pop()
        if isinstance(item, str):
            parts.append(item)
        elif item < count:
            parts.append(_quoted(prepared.point_name(item)))
        else:
            left, right, height, _ = rows[item - count]
            parts.append("(")
            for child, ending in ((int(right), ")"), (int(left), ",")):
                below = rows[child - count][2] if child >= count else 0.0
                waiting += [f":{height - below!r}{ending}", child]
    return "".join(parts)


def _quoted(name: str) -> str:
    if not _NEEDS_QUOTES.search(name):
        return name
    return "'" + " ".join(name.replace("'", "''").splitlines()) + "'"

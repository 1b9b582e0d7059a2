"""The part of a script that compares its result with the one in the window."""

import zlib

import numpy as np

from clustviz.algorithms.contract import Outcome
from clustviz.algorithms.script import Script, literal, wrapped
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg

_MOST_LISTED = 2000  # labels; with more, a checksum stands for them
_ROWS_COMPARED = 3


def check_result(script: Script, outcome: Outcome) -> None:
    """It sets `same`, and prints what that means."""
    if outcome.labels is not None:
        _compare_labels(script, outcome.labels)
    else:
        _compare_coordinates(script, np.column_stack(list(outcome.coordinates.values())))
    differs = " ".join(
        map(str, [msg("The result differs from that of clustviz."), *script.explanations])
    )
    script.add(
        "if same:",
        f"    print({str(msg('The result is the same as that of clustviz.'))!r})",
        "else:",
        f"    print({differs!r})",
    )


def _compare_labels(script: Script, labels: Ints) -> None:
    clusters, first_rows = (found.tolist() for found in np.unique(labels, return_index=True))
    firsts = {k: row for k, row in zip(clusters, first_rows, strict=True) if k >= 0}
    script.comment(msg("Number the clusters as clustviz does, by the first row of each."))
    script.add(
        f"first_rows = {wrapped(firsts)}",
        "numbers = {labels[row]: k for k, row in first_rows.items() if labels[row] >= 0}",
        "if len(numbers) == len(first_rows) == len(set(labels) - {-1}):",
        "    labels = np.array([numbers.get(label, -1) for label in labels])",
        "print(labels)",
    )
    if len(labels) <= _MOST_LISTED:
        script.add(f"expected = {wrapped(labels.tolist())}", "same = list(labels) == expected")
    else:
        script.imports.add("import zlib")
        checksum = zlib.crc32(labels.astype("<i4").tobytes())
        script.add(f"same = zlib.crc32(labels.astype('<i4').tobytes()) == {checksum}")


def _compare_coordinates(script: Script, coordinates: Floats) -> None:
    tolerance = 1e-6 * np.abs(coordinates).max(initial=0)
    script.add(
        "print(coordinates)",
        f"expected = {literal(coordinates[:_ROWS_COMPARED])}",
        f"same = np.allclose(coordinates[:{_ROWS_COMPARED}], expected, atol={tolerance:.1g})",
    )

"""The last part of a script, which plots the result if Matplotlib is installed."""

import textwrap

from clustviz.algorithms.contract import Outcome
from clustviz.algorithms.script import Script
from clustviz.core.messages import msg


def plot_result(script: Script, outcome: Outcome, *, is_prepared: bool) -> None:
    """`is_prepared` says whether `X` holds the prepared points, or still the table's values."""
    lines = [
        *_plane(script, outcome, is_prepared),
        "x, y = np.column_stack([plane, np.zeros(len(plane))])[:, :2].T",
        "plt.scatter(x, y, s=16)"
        if outcome.labels is None
        else "plt.scatter(x, y, s=16, c=[f'C{k}' if k >= 0 else 'lightgrey' for k in labels])",
        "for label_axis, title in zip([plt.xlabel, plt.ylabel], titles):",
        "    label_axis(title, parse_math=False)",
        "plt.show()",
    ]
    script.add(
        "try:",
        "    import matplotlib.pyplot as plt",
        "except ImportError:",
        f"    print({str(msg('Install Matplotlib to see the plot.'))!r})",
        "else:",
        textwrap.indent("\n".join(lines), "    "),
    )


def _plane(script: Script, outcome: Outcome, is_prepared: bool) -> list[str]:
    """Lines that set `plane`, whose first two columns are drawn, and their `titles`."""
    prepared = script.space.prepared
    if outcome.labels is None:
        return [f"plane, titles = coordinates, {list(outcome.coordinates)[:2]!r}"]
    if script.space.given:
        distances = "X" if is_prepared else "clustviz.distances(X, 'precomputed')"
        return [
            f"squares = {distances} ** 2",
            "means = squares.mean(axis=0)",
            "products = (means + means[:, None] - means.mean() - squares) / 2",
            "values, vectors = np.linalg.eigh(products)",
            "plane, titles = (vectors * np.sqrt(values.clip(min=0)))[:, ::-1], ['MDS 1', 'MDS 2']",
        ]
    if len(prepared.columns) <= 2 and prepared.keeps_columns:
        return ["plane, titles = X, columns"]
    lines = ["centred = np.nan_to_num(X - np.nanmean(X, axis=0))"]
    if not is_prepared and prepared.scale != "none":
        lines.append("centred /= np.where(centred.any(axis=0), centred.std(axis=0), 1)")
    if not is_prepared and prepared.by_columns:
        lines.append("centred = centred.T - centred.T.mean(axis=0)")
    return [
        *lines,
        "axes = np.linalg.svd(centred, full_matrices=False)[2]",
        "plane, titles = centred @ axes[:2].T, ['PC1', 'PC2']",
    ]

"""The lines of a script that repeat this run with SciPy."""

from clustviz.algorithms.script import Script
from clustviz.core.messages import msg


def write_script(script: Script, linkage: str, n_clusters: int) -> None:
    link, cut = (script.use("scipy.cluster.hierarchy", name) for name in ("linkage", "fcluster"))
    source = "X" if script.space.measure.name == "euclidean" else script.distances()
    script.add(
        f"tree = {link}({source}, {linkage!r})",
        "order = np.arange(len(tree), dtype=float)",
        f"labels = {cut}(tree, {n_clusters}, 'maxclust_monocrit', monocrit=order) - 1",
    )
    script.explanations.append(
        msg(
            "Some distances are tied, and SciPy merges tied pairs in another order. "
            "Both results are correct."
        )
    )

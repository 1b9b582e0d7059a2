"""The lines of a script that repeat this run with scikit-learn."""

from clustviz.algorithms.script import Script, literal
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg


def write_script(script: Script, start: Floats, max_iter: int) -> None:
    model = script.use("sklearn.cluster", "KMeans")
    script.add(
        f"start = {literal(start)}",
        f"model = {model}({len(start)}, init=start, n_init=1, max_iter={max_iter}, tol=0)",
        "labels = model.fit_predict(X)",
    )
    script.explanations.append(
        msg(
            "If a point is tied between two centres, or a cluster becomes empty, "
            "scikit-learn may choose differently."
        )
    )

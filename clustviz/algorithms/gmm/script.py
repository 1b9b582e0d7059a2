"""The lines of a script that repeat this run with scikit-learn."""

import numpy as np

from clustviz.algorithms.gmm.mixture import Mixture
from clustviz.algorithms.script import Script, keywords, literal
from clustviz.core.messages import msg


def write_script(script: Script, start: Mixture, max_iter: int, tol: float) -> None:
    points, kind = script.space.points, start.family.covariance_type
    if kind in ("diag", "spherical"):
        spreads = start.variances if kind == "diag" else start.variances[:, 0]
        precisions = f"1 / {literal(spreads)}"
    else:
        spreads = start.covariances(np.eye(points.shape[1]))
        precisions = f"np.linalg.inv({literal(spreads[0] if kind == 'tied' else spreads)})"
    floor = 1e-6 * min((v for v in points.var(axis=0) if v > 0), default=1)
    script.lines += [
        f"weights = {literal(start.weights)}",
        f"means = {literal(start.means)}",
        f"precisions = {precisions}",
        *(
            ["precisions = (precisions + precisions.swapaxes(-1, -2)) / 2"]
            if "inv" in precisions
            else []
        ),
        f"labels = {script.use('sklearn.mixture', 'GaussianMixture')}(",
        f"    {len(start.weights)}, {keywords(covariance_type=kind, max_iter=max_iter, tol=tol)},",
        "    weights_init=weights, means_init=means, precisions_init=precisions,",
        f"    reg_covar={floor:.3g},",
        ").fit_predict(X)",
    ]
    script.explanations.append(
        msg("If a point is tied between two Gaussians, rounding decides its cluster.")
    )

"""The lines of a script that repeat this run with scikit-learn."""

import numpy as np

from clustviz.algorithms.gmm.mixture import Mixture
from clustviz.algorithms.script import Script, keywords, literal
from clustviz.core.messages import msg


def write_script(script: Script, start: Mixture, max_iter: int) -> None:
    """scikit-learn gets our start and our number of iterations, and adds nothing to a variance."""
    kind = start.family.covariance_type
    script.add(f"weights = {literal(start.weights)}", f"means = {literal(start.means)}")
    if start.family.diagonal:
        variances = start.variances if kind == "diag" else start.variances[:, 0]
        script.add(f"precisions = 1 / {literal(variances)}")
    else:
        covariances = start.covariances(np.eye(script.space.points.shape[1]))
        covariances = covariances[0] if kind == "tied" else covariances
        script.add(
            f"inverses = np.linalg.inv({literal(covariances)})",
            "precisions = (inverses + inverses.swapaxes(-1, -2)) / 2",
        )
    script.imports.add("import warnings")
    unfinished = script.use("sklearn.exceptions", "ConvergenceWarning")
    script.add(
        f"model = {script.use('sklearn.mixture', 'GaussianMixture')}(",
        f"    {len(start.weights)}, {keywords(covariance_type=kind, max_iter=max_iter)},",
        "    tol=0, reg_covar=0,",
        "    weights_init=weights, means_init=means, precisions_init=precisions,",
        ")",
        f"warnings.simplefilter('ignore', {unfinished})",
        "labels = model.fit_predict(X)",
    )
    script.explanations.append(
        msg("If a point is tied between two Gaussians, rounding decides its cluster.")
    )

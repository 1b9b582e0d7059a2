"""What a trained autoencoder offers."""

import numpy as np

from clustviz.algorithms.autoencoder.model import Model
from clustviz.algorithms.contract import Outcome
from clustviz.algorithms.outliers import from_reconstruction
from clustviz.algorithms.prediction import Predictor
from clustviz.core.messages import msg


def outcome_of(model: Model) -> Outcome:
    """It has no script of its own, since another library would train other weights."""
    prepared = model.data.prepared
    codes = model.encode(prepared.points)
    fields = {
        "embedding": prepared.per_row(codes, np.nan),
        "reconstruction": prepared.per_row(prepared.to_original(model.decode(codes)), np.nan),
        "explained_variance_ratio": model.share,
    }
    return Outcome(
        None,
        fields,
        coordinates={f"code {i + 1}": column for i, column in enumerate(codes.T)},
        predictor=Predictor(msg("The trained encoder gives each new row its code."), model.encode),
        outliers=from_reconstruction(prepared.points, model.reconstruct),
    )

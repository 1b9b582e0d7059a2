"""PCA's one setting: how many components to keep."""

from dataclasses import dataclass
from typing import Any

from clustviz.algorithms.pca.analysis import count_for_share
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Number
from clustviz.data.principal import Axes


@dataclass(frozen=True)
class CountOrShare(Number):
    def parse(self, value: Any) -> float:
        parsed = super().parse(value)
        if parsed >= 1 and not parsed.is_integer():
            raise self.refusal(value, self._expected())
        return parsed if parsed < 1 else int(parsed)

    def _expected(self) -> Message:
        return msg("a whole number from 1, or a share between 0 and 1")


N_COMPONENTS = CountOrShare(
    "n_components",
    msg("Keep"),
    msg(
        "How many components to keep. A number below 1, such as 0.95, is the share of the "
        "variance to keep."
    ),
    None,
    above_low=True,
)


def count_to_keep(axes: Axes, wanted: float | None) -> int:
    available = len(axes.variances)
    if wanted is None:
        return available
    if wanted < 1:
        return count_for_share(axes, wanted)
    if wanted > available:
        raise InputError(
            plural(
                "This data has only {n} principal component, so {wanted} cannot be kept.",
                "This data has only {n} principal components, so {wanted} cannot be kept.",
                n=available,
                wanted=wanted,
            ),
            Remedy(msg("Keep every component"), {"n_components": None}),
        )
    return int(wanted)

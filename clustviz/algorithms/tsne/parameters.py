"""What the user can set for t-SNE, and how its iterations are divided."""

import math
from dataclasses import dataclass

from clustviz.core.messages import msg
from clustviz.core.parameters import Integer, Number

EXAGGERATION = 12

_MOST_EXAGGERATED = 250  # iterations
_MOST_SHOWN = 100  # layouts, so that memory does not grow with the iterations

PERPLEXITY = Number(
    "perplexity",
    msg("Perplexity"),
    msg("Roughly how many neighbours each point tries to stay close to. 5 to 50 is usual."),
    30.0,
    low=1,
    high=500,
    slider=(2, 100),
)
MAX_ITER = Integer(
    "max_iter",
    msg("Iterations"),
    msg(
        "How many times the points move. In the first 250 iterations (at most half of them), "
        "neighbours attract each other more strongly."
    ),
    1000,
    low=2,
    high=20_000,
    advanced=True,
)


@dataclass(frozen=True)
class Schedule:
    iterations: int

    @property
    def exaggerated(self) -> int:
        return min(_MOST_EXAGGERATED, self.iterations // 2)

    def is_shown(self, iteration: int) -> bool:
        every = math.ceil(self.iterations / _MOST_SHOWN)
        return iteration % every == 0 or iteration in (self.exaggerated, self.iterations)

"""DBSCAN's parameters."""

from clustviz.core.messages import msg
from clustviz.core.parameters import Choice, Integer, Number

STABLE, KNEE = "stable", "knee"

EPS = Number(
    "eps",
    msg("Radius ε"),
    msg(
        "Two points are neighbours if their distance is at most ε. By default, ε is chosen from "
        "the data, as the k-distance page shows."
    ),
    None,
    above_low=True,
)
MIN_SAMPLES = Integer(
    "min_samples",
    msg("minPts"),
    msg(
        "A core point has at least this many points within ε, counting itself. By default, minPts "
        "is twice the number of features."
    ),
    None,
)
EPS_RULE = Choice(
    "eps_rule",
    msg("Rule for ε"),
    msg(
        "How ε is chosen when you do not set it. “Stable clusters” takes the ε around which the "
        "clusters change least. “Knee” takes a value a little above the knee of the k-distance "
        "chart."
    ),
    STABLE,
    {STABLE: msg("Stable clusters"), KNEE: msg("Knee")},
    advanced=True,
    applies=lambda values: values["eps"] is None,
)

PARAMETERS = (EPS, MIN_SAMPLES, EPS_RULE)

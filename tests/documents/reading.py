"""Running a method, and reading the numbers that its working prints."""

import math
import re
from itertools import pairwise

import numpy as np

from clustviz.api.inputs import parse_inputs
from clustviz.documents import Formula, NumberStyle, Request, Table, Text
from clustviz.documents.spans import plain, spans
from clustviz.scene.run import Run

PRECISE = Request(NumberStyle(6))

_TO_PYTHON = (
    (r"\\left|\\right|\\,", ""),
    (r"\\times", "*"),
    (r"\\pi", " pi "),
    (r"\\(sqrt|min|max|exp)", r" \1"),
    (r"\|([^|]*)\|", r"abs(\1)"),
    (r"\\frac", " frac"),
    (r"\}\{", ","),
    (r"[{[]", "("),
    (r"[}\]]", ")"),
    (r"\^", "**"),
    (r"(?<=[\d)])\s*(?=[a-z(])", "*"),
)
_FUNCTIONS = {"sqrt": math.sqrt, "exp": math.exp, "pi": math.pi, "frac": lambda a, b: a / b}


def run_of(data, algorithm, metric=None, **settings):
    data = np.array(data, float) if isinstance(data, list | np.ndarray) else data
    run = Run(*parse_inputs(data, algorithm, metric, None, {"scale": "none", **settings}))
    run.compute()
    return run


def steps(run, phase, request=PRECISE):
    """The blocks of each frame of a phase."""
    return [list(run.timeline[i].working(request)) for i in run.timeline.frames_of(phase)]


def words(blocks):
    return " ".join(plain(block.content) for block in blocks if isinstance(block, Text))


def formulas(blocks):
    return [block.math.with_names(str) for block in blocks if isinstance(block, Formula)]


def tables(blocks):
    return [block for block in blocks if isinstance(block, Table)]


def value(latex):
    """What a calculator gives for printed arithmetic, or None if it is not only arithmetic."""
    for pattern, replacement in _TO_PYTHON:
        latex = re.sub(pattern, replacement, latex)
    if not re.fullmatch(r"([-+*/(),.\d ]|sqrt|exp|pi|frac|min|max|abs)+", latex):
        return None
    try:
        return float(eval(latex, dict(_FUNCTIONS)))
    except TypeError:  # a vector
        return None


def printed(table, columns=slice(1, None)):
    """The numbers of a table as they are printed; for a calculation, its result."""
    return np.array([[_cell(cell) for cell in row[columns]] for row in table.rows])


def equations(blocks):
    """The values on the two sides of each sign that stands between pieces of arithmetic."""
    cells = (cell for table in tables(blocks) for row in table.rows for cell in row)
    inside = [s.content for cell in cells for s in spans(cell) if not isinstance(s.content, str)]
    lines = [*(b.math for b in blocks if isinstance(b, Formula)), *inside]
    for line in lines:
        for part in re.split(r",? \\quad", line.bare.latex):
            for pair in pairwise(map(value, re.split(r"=|\\approx", part))):
                if None not in pair:
                    yield part, *pair


def _cell(cell):
    return value(re.split(r"=|\\approx", spans(cell)[0].content.bare.latex)[-1])

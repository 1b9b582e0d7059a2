"""Names for the kinds of array that pass between layers."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Places = NDArray[np.uint32]  # unsigned, so that a kernel need not test for a negative index
Flags = NDArray[np.bool_]

_Array = TypeVar("_Array", bound=np.ndarray)


def frozen(array: _Array) -> _Array:
    """A read-only view, for arrays that many readers share."""
    if not array.flags.writeable:
        return array
    view = array.view()
    view.flags.writeable = False
    return view


def unit_above(size: float) -> float:
    """The next power of two: dividing by it brings values within ±1, with no rounding."""
    return 2.0 ** math.frexp(size)[1]

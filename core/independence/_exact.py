"""Whether some variables determine another exactly, to rounding error."""

import numpy as np

from ._variable import Variable


def is_exact(variable: Variable, given: list[Variable], residual: np.ndarray) -> bool:
    return bool(residual.std() < 1e-4)

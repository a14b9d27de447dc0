"""How much wider a test must be because its rows are not independent."""

import numpy as np
import scipy

from ..stats import Timeline

_FEWEST_BLOCKS = 5
_TAIL = 0.005
"""With few blocks the variance is itself unsure, which matters most this far out."""


class Blocks:
    """Rows of one unit or stretch of time may be alike; so may those of one period, in a panel."""

    def __init__(self, timeline: Timeline) -> None:
        self._groupings = []
        for groups in (timeline.blocks(), *[timeline.periods] * (timeline.ordered and timeline.unit_count > 1)):
            codes = np.unique(groups, return_inverse=True)[1]
            if codes.max() + 1 >= _FEWEST_BLOCKS:
                self._groupings.append(scipy.sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes))))))

    def widening(self, products: np.ndarray) -> np.ndarray:
        """For each row of products, the ratio of its sum's standard error to that of independent rows; at least 1."""
        centred = products - products.mean(axis=1, keepdims=True)
        plain, ratio = np.vecdot(centred, centred) + 1e-300, np.ones(len(products))
        for members in self._groupings:
            count = members.shape[0]
            excess = ((members @ centred.T) ** 2).sum(axis=0) * count / (count - 1) / plain - 1
            excess -= np.sqrt(2 / (count - 1))  # what independent rows often show by chance
            unsure = (scipy.special.stdtrit(count - 1, _TAIL) / scipy.special.ndtri(_TAIL)) ** 2
            ratio = np.maximum(ratio, 1 + excess * unsure)
        return np.sqrt(ratio)

"""Whether an adviser knows this domain or is guessing, judged by its votes on the links that the data can orient.

The data's probabilities are calibrated, so on a table that they cannot read they cost the adviser nothing.
"""

from collections.abc import Iterable

import numpy as np
from scipy.special import expit, softmax

_SKILLS = np.array([1.0, 0.0, -1.0])
"""An adviser that is as good as its calibration says, one that guesses, and one that has the domain backwards."""
_PRIOR = np.array([0.88, 0.1, 0.02])
_RELIABLE, _SUREST = 0.8, 0.9
"""The data's errors come in clusters, so weaker directions do not count at all, and none counts as surer."""


def trust_from(comparisons: Iterable[tuple[float, float]]) -> float:
    """From 0 to 1. Each comparison holds the data's and the adviser's log-odds for the same direction."""
    belief = np.log(_PRIOR)
    for by_data, by_adviser in (each for each in comparisons if expit(abs(each[0])) >= _RELIABLE):
        right, said = np.clip(expit(by_data), 1 - _SUREST, _SUREST), expit(_SKILLS * by_adviser)
        belief += np.log(right * said + (1 - right) * (1 - said))
    return round(float(np.clip(1.25 * softmax(belief) @ _SKILLS, 0, 1)), 2)

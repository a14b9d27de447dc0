"""Whether blank cells fall at random. If they follow another column, the complete rows are a biased sample."""

from collections.abc import Iterable

import numpy as np
from scipy.special import chdtrc

from .variable import Variable, rank_scores

_BY_CHANCE = 0.001
_LEAST_EXPLAINED = 0.02
_MOST_LEVELS = 12
_MOST_NAMED = 3


def predictors_of(
    blank: np.ndarray, variables: Iterable[Variable], given: Iterable[Variable] = (), least: float = _LEAST_EXPLAINED
) -> tuple[str, ...]:
    """The few variables that best tell which rows are ``blank``, strongest first; none if those fall at random.

    Each must explain the share ``least``, beyond what the ``given`` ones do.
    """
    if blank.all() or not blank.any():
        return ()
    features, found = {variable.name: _features(variable) for variable in variables}, list[str]()
    design = np.hstack([np.ones((len(blank), 1)), *map(_features, given)])
    left = _unexplained(blank, design)
    while features and len(found) < _MOST_NAMED:
        trials = {name: _unexplained(blank, np.hstack([design, columns])) for name, columns in features.items()}
        name = min(trials, key=lambda name: round(trials[name] @ trials[name], 6))
        share = (left @ left - trials[name] @ trials[name]) / (len(blank) * blank.var())
        p_value = chdtrc(features[name].shape[1], share * len(blank))
        if share < least or p_value > _BY_CHANCE / len(features):
            break
        design, left = np.hstack([design, features.pop(name)]), trials[name]
        found.append(name)
    return tuple(found)


def _unexplained(blank: np.ndarray, design: np.ndarray) -> np.ndarray:
    return blank - design @ np.linalg.lstsq(design.T @ design, design.T @ blank)[0]


def _features(variable: Variable) -> np.ndarray:
    """Centred columns, with 0 where the variable is itself blank: that two columns are blank together is no bias."""
    rows = np.flatnonzero(np.isfinite(variable.values))
    if len(rows) < 2:
        return np.zeros((len(variable.values), 1))
    known = variable.taken(rows)
    columns = (
        known.indicators(_MOST_LEVELS).T if known.unordered else rank_scores(known.values, 0)[:, None] ** [1, 2, 3]
    )
    features = np.zeros((len(variable.values), columns.shape[1]))
    features[rows] = columns - columns.mean(axis=0)
    return features

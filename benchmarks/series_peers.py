"""PCMCI+ and lingam's own VARLiNGAM. tigramite is under the GPL: install it by hand, outside this environment."""

import time
import warnings
from importlib.util import find_spec

import numpy as np

from core.data import Table
from core.stats import standardised

Found = set[tuple[str, str, int]]
"""(cause, effect, lag). A link without a direction is there both ways."""

HAS_TIGRAMITE = find_spec("tigramite") is not None


def _series(table: Table, adjusted: bool) -> list[np.ndarray]:
    """One array for each unit."""
    line = table.timeline
    assert line
    cells = np.column_stack([table.values(name) for name in table.usable])
    cells = np.column_stack([standardised(column) for column in (line.adjusted(cells) if adjusted else cells).T])
    return [cells[line.units == unit] for unit in np.unique(line.units)]


def _pcmci(series: list[np.ndarray], max_lag: int) -> np.ndarray:
    from tigramite.data_processing import DataFrame
    from tigramite.independence_tests.parcorr import ParCorr
    from tigramite.pcmci import PCMCI

    frame = DataFrame(dict(enumerate(series)), analysis_mode="multiple")
    marks = PCMCI(frame, ParCorr()).run_pcmciplus(tau_max=max_lag, pc_alpha=0.01)["graph"]
    return np.isin(marks, ["-->", "o-o", "x-x"])


def _var_lingam(series: list[np.ndarray], max_lag: int) -> np.ndarray:
    """It takes one series, so a panel's units are laid end to end."""
    from lingam import VARLiNGAM

    return VARLiNGAM(lags=max_lag).fit(np.vstack(series)).adjacency_matrices_.T != 0


def run_peer(peer: str, table: Table, adjusted: bool) -> tuple[Found, float]:
    """Its edges, and the processor time. ``adjusted`` first takes out each unit's level, the trend and the seasons."""
    assert table.timeline
    series, names, method = _series(table, adjusted), table.usable, _pcmci if peer == "PCMCI+" else _var_lingam
    with warnings.catch_warnings(action="ignore"):
        method([np.random.default_rng(0).normal(size=(40, 2))], 1)  # so that imports are not timed
        started = time.process_time()
        marks = method(series, table.timeline.max_lag)
    return {(names[a], names[b], int(lag)) for a, b, lag in np.argwhere(marks)}, time.process_time() - started

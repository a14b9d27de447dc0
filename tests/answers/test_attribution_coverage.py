"""A small run of the benchmark, whose truths come from each system's own equations."""

import pytest

from benchmarks.attribution_coverage import TRIALS, coverage


@pytest.mark.slow
@pytest.mark.parametrize("question", TRIALS)
def test_most_intervals_hold_the_truth(question):
    shares = [coverage(question, kind, range(4), 500)[0] for kind in ("nonlinear", "yes/no outcome")]
    assert sum(shares) / 2 >= 0.85

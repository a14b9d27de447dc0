"""A fault that passes through a maximum, a threshold or another bend is still traced to where it began."""

import numpy as np
import pandas as pd
import pytest

from core.answers import ChangeQuestion, Intervention, UnusualQuestion, WhatIfQuestion
from tests.answers.asking import answer, case, parts
from tests.support import CASES

GRAPH = "a -> m -> y; b -> m"
BENDS = {
    "maximum": np.maximum,
    "maximum that a never wins": lambda a, b: np.maximum(a, b + 1.5),
    "minimum": lambda a, b: np.minimum(5 - a, 5 - b),
    "minimum that a never wins": lambda a, b: np.minimum(5 - a, 3.5 - b),
    "threshold": lambda a, b: b + 3 * (a > 1.3),
    "threshold never reached": lambda a, b: b + 3 * (a > 3),
    "product": np.multiply,
    "saturation": lambda a, b: b + 3 * np.tanh(a / 2),
}


def system(bend, rows, seed, a=0.0, m=0.0):
    """``a`` and ``m`` are the sizes of faults in those variables."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": random.normal(1 + a, 0.2, rows), "b": random.normal(1, 0.2, rows)})
    frame["m"] = BENDS[bend](frame["a"], frame["b"]) + random.normal(m, 0.05, rows)
    return frame.assign(y=frame["m"] + random.normal(0, 0.05, rows))


def test_the_slower_branch_is_the_root_cause_and_the_assumption_is_said():
    found = answer(
        UnusualQuestion("page", in_second=True), *case("slow_branch"), pd.read_csv(CASES / "slow_branch_row.csv")
    )
    assert found.values[0].label == "cache"
    assert "never shows cache like this" in found.headline


@pytest.mark.parametrize("bend", BENDS)
@pytest.mark.parametrize("fault", ["a", "m"])
def test_a_row_is_traced_through_a_bend_and_no_further(bend, fault):
    row = system(bend, 1, 1, **{fault: 3})
    found = answer(UnusualQuestion("y", in_second=True), system(bend, 400, 0), GRAPH, row)
    assert f"The main root cause is {fault} " in found.headline


@pytest.mark.parametrize("bend", BENDS)
def test_a_change_is_traced_through_a_bend(bend):
    found = answer(ChangeQuestion("y"), system(bend, 400, 0), GRAPH, system(bend, 200, 1, a=3))
    assert found.values[0].label == "a"
    assert "barely overlap in a" in found.headline


def test_a_second_fault_behind_a_cause_that_moved_far_is_not_blamed_with_confidence():
    def table(rows, seed, a, slope):
        frame = system("product", rows, seed, a=a)
        frame[["m", "y"]] += slope * frame[["b"]].to_numpy()
        return frame

    found = answer(ChangeQuestion("y"), table(400, 0, 0, 0), GRAPH, table(400, 1, 0.5, 3))
    assert "cannot tell whether m changed of itself or only follows" in found.headline


def test_a_what_if_follows_a_maximum():
    frame = system("maximum", 600, 0)
    truth = np.mean(np.maximum(frame["a"] + 0.2, frame["b"]) - np.maximum(frame["a"], frame["b"]))
    found = answer(WhatIfQuestion("y", (Intervention("a", 0.2, "shift"),)), frame, GRAPH)
    assert parts(found)["y"] == pytest.approx(truth, rel=0.05)

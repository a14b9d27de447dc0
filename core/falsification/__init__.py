"""Testing a graph against a table."""

from ..independence import TESTS, Axis, Dependence
from ._benchmark import DEFAULT_PERMUTATIONS
from ._falsifier import Falsifier
from ._results import Benchmark, Change, EdgeTest, HiddenCause, MarkovTest, Report, Suggestion, Verdict
from ._settings import CheckSettings
from ._verdict import compare

__all__ = [
    "DEFAULT_PERMUTATIONS",
    "TESTS",
    "Axis",
    "Benchmark",
    "Change",
    "CheckSettings",
    "Dependence",
    "EdgeTest",
    "Falsifier",
    "HiddenCause",
    "MarkovTest",
    "Report",
    "Suggestion",
    "Verdict",
    "compare",
]

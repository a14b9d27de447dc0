"""Conditional independence tests, bound to a table once and cached."""

from ._dependence import Axis, Dependence
from ._results import Claim, Outcome
from ._tester import TESTS, Independence

__all__ = ["TESTS", "Axis", "Claim", "Dependence", "Independence", "Outcome"]

"""Conditional independence tests, bound to a table once and cached."""

from ._dependence import Axis, Dependence
from ._results import Claim, Outcome
from ._tester import TESTS, Independence
from ._threads import one_blas_thread

__all__ = ["TESTS", "Axis", "Claim", "Dependence", "Independence", "Outcome", "one_blas_thread"]

"""Conditional independence tests, bound to a table once and cached."""

from .dependence import Axis, Dependence
from .results import Claim, Outcome
from .tester import TESTS, Independence
from .threads import one_blas_thread

__all__ = ["TESTS", "Axis", "Claim", "Dependence", "Independence", "Outcome", "one_blas_thread"]

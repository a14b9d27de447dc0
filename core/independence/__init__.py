"""Conditional independence tests, bound to a table once and cached."""

from .dependence import Axis, Dependence
from .results import Claim, IndependenceResult
from .tester import TESTS, IndependenceTester
from .threads import one_blas_thread

__all__ = ["TESTS", "Axis", "Claim", "Dependence", "IndependenceResult", "IndependenceTester", "one_blas_thread"]

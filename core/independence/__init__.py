"""Conditional independence tests, bound to a table once and cached."""

from .dependence import Axis, Dependence
from .results import IndependenceResult
from .tester import TESTS, IndependenceTester
from .threads import one_blas_thread

__all__ = ["TESTS", "Axis", "Dependence", "IndependenceResult", "IndependenceTester", "one_blas_thread"]

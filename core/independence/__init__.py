"""Conditional independence tests, bound to a table once and cached."""

from .dependence import Axis, Dependence
from .results import IndependenceResult
from .series import PERIODS, UNITS, SeriesTester, tester_for
from .tester import MOST_ROWS, TESTS, IndependenceTester

"""Conditional independence tests, bound to a table once and cached."""

from .averages import PERIODS, UNITS
from .dependence import Axis, Dependence
from .results import IndependenceResult
from .series import SeriesTester, tester_for
from .tester import MOST_ROWS, TESTS, IndependenceTester

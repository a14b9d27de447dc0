"""Testing a graph against a table."""

from ..independence import TESTS, Axis, Dependence
from .falsifier import Falsifier
from .permutation_test import DEFAULT_PERMUTATIONS
from .results import Change, EdgeTest, HiddenCause, MarkovTest, PermutationTest, Report, Suggestion, Verdict
from .settings import CheckSettings
from .severity import Failure, Severity
from .verdict import compare

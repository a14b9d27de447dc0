"""Testing a graph against a table."""

from ._results import Benchmark, EdgeTest, MarkovTest, Report, Suggestion, Verdict

__all__ = ["Benchmark", "EdgeTest", "MarkovTest", "Report", "Suggestion", "Verdict"]

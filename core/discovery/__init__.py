"""The loop that proposes and falsifies graphs, its proposers, and the baselines."""

from ._candidates import disagreements
from ._disputes import disputed_rules
from ._loop import Discovery
from ._outlook import Outlook, outlook
from ._records import EdgeEvidence, Iteration, Method, Result, Settings, Source, StopReason, Task

__all__ = [
    "Discovery",
    "EdgeEvidence",
    "Iteration",
    "Method",
    "Outlook",
    "Result",
    "Settings",
    "Source",
    "StopReason",
    "Task",
    "disagreements",
    "disputed_rules",
    "outlook",
]

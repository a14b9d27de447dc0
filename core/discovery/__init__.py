"""The loop that proposes and falsifies graphs, its proposers, and the baselines."""

from .assembly import assemble_task
from .candidates import disagreements
from .cost_estimate import CostEstimate, estimate_cost
from .disputes import disputed_rules
from .loop import Discovery
from .records import EdgeEvidence, Iteration, Method, Result, Settings, Source, StopReason, Task

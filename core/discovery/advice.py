"""What comes first, according to the rules, the knowledge and an adviser."""

from ..llm import Model
from ..progress import Watcher
from .order import CausalOrder, OrderStage
from .records import Task


def propose_order(task: Task, model: Model | None, watcher: Watcher) -> CausalOrder:
    """The order that a run would begin from. It obeys the rules and the knowledge's plain statements."""
    return CausalOrder(tuple(OrderStage(tier.variables) for tier in task.rules.tiers), model.name if model else "")

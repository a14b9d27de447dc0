"""The actions on an edge that the canvas, the table and the keyboard share."""

from collections.abc import Callable

from core.graph import Edge
from core.projects import Project, Review
from core.wording import arrow

from . import session


def apply(project: Project, action: str, edge: Edge, displace: bool = False) -> bool:
    """Make one undoable step; a refusal shows on the page. ``displace`` is as in `Review.accept`."""
    cause, effect = edge
    steps: dict[str, tuple[str, Callable[[Review], Review]]] = {
        "accept": (f"Accepted {arrow(*edge)}", lambda review: review.accept(edge, displace)),
        "draw": (f"Drew {arrow(*edge)}", lambda review: review.accept(edge, displace)),
        "reverse": (f"Reversed to {arrow(effect, cause)}", lambda review: review.accept((effect, cause), displace)),
        "reject": (f"Rejected the direction {arrow(*edge)}", lambda review: review.reject(edge)),
        "unlink": (f"Ruled out a direct link between {cause} and {effect}", lambda review: review.reject(edge, True)),
        "delete": (f"Deleted {arrow(*edge)}", lambda review: review.delete(edge)),
        "undecide": (f"Withdrew the decision on {cause} and {effect}", lambda review: review.undecide(edge)),
    }
    return action in steps and session.attempt(project.edit, *steps[action])

"""How an edge's evidence is drawn and worded, alike on every page, in pictures and in the report."""

from collections.abc import Sequence

from ..direction import percent
from ..discovery import EdgeEvidence
from ..graph import EdgeMarks, Rules

FAINT = "The link is faint: it is unlikely to be chance, but too weak to count as a violation if it were left out."


def edge_marks(evidence: Sequence[EdgeEvidence], rules: Rules) -> EdgeMarks:
    """A decision on an edge ends the doubt about its direction."""
    undecided = [item for item in evidence if item.edge not in rules.required and rules.allows(*item.edge)]
    return EdgeMarks(
        unsure=frozenset(item.edge for item in undecided if item.unsure),
        faint=frozenset(item.edge for item in evidence if item.faint),
        disputed=frozenset(item.edge for item in undecided if item.dispute),
    )


def direction_probability(evidence: EdgeEvidence | None) -> str:
    """As a percentage. Empty unless it is calibrated: the first release's figure is only a score."""
    return percent(evidence.direction) if evidence and evidence.calibrated and evidence.direction is not None else ""


def direction_sentence(evidence: EdgeEvidence | None) -> str:
    if not (evidence and (figure := direction_probability(evidence))):
        return ""
    return f"Probability of this direction: {figure}{', little better than a coin toss' * evidence.unsure}."

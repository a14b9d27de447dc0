"""Each edge's evidence and decision, worded for a reader who took no part in the review."""

from dataclasses import dataclass

from ..data import Table
from ..discovery import EdgeEvidence, Source
from ..falsification import Report
from ..projects import Decision, EdgeFacts, Review, all_edge_facts, delays_of, direction_probability, is_ruled

_PROPOSERS = {Source.EXPERT: "The reviewer", Source.KNOWLEDGE: "The domain knowledge"}
"""Where the app says "you"."""
_DECISIONS = {
    Decision.UNDECIDED: "Not reviewed",
    Decision.ACCEPTED: "Accepted",
    Decision.WRONG_DIRECTION: "Rejected: not this direction",
    Decision.NO_LINK: "Rejected: no direct link",
    Decision.WRONG_DELAY: "Rejected: not at this delay",
}


@dataclass(frozen=True)
class EdgeAccount:
    facts: EdgeFacts
    evidence: EdgeEvidence | None
    ruled: bool
    timed: bool = False
    """The table has a time column, so a pair can be linked at other delays too."""

    @property
    def title(self) -> str:
        return self.facts.title

    @property
    def decision(self) -> str:
        at_once = self.timed and not (self.facts.present or self.facts.lag)
        return _DECISIONS[self.facts.decision] + " in the same period" * at_once

    @property
    def accepted(self) -> bool:
        return self.facts.decision is Decision.ACCEPTED

    @property
    def proposer(self) -> str:
        return _PROPOSERS.get(self.evidence.source, self.facts.proposer) if self.evidence else self.facts.proposer

    @property
    def reason(self) -> str:
        return "It was put in during the review." if self._by_reviewer else self.facts.reason

    @property
    def strength(self) -> float | None:
        test = self.facts.test
        return test.effect if test and test.needed is not None else None

    @property
    def unneeded(self) -> bool:
        return self.facts.test is not None and self.facts.test.needed is False and not self.faint

    @property
    def faint(self) -> bool:
        return self.evidence is not None and self.evidence.faint

    @property
    def dispute(self) -> str:
        return self.evidence.dispute if self.evidence else ""

    @property
    def probability(self) -> str:
        """Of its direction. Empty unless it is calibrated."""
        return direction_probability(self.evidence)

    @property
    def leaning(self) -> float | None:
        """The score for its direction, from a run that gave no probability."""
        settled = self.probability or self.ruled or self.facts.lag
        return self.evidence.direction if self.evidence and not settled else None

    @property
    def unsure(self) -> bool:
        """Nobody has decided its direction, and the evidence leaves it open."""
        weighed = self.evidence is not None and self.evidence.direction is not None
        is_open = self.evidence.unsure if self.evidence and weighed else self.facts.unoriented
        return self.facts.present and not self.accepted and not self.facts.lag and is_open

    @property
    def coin_toss(self) -> bool:
        """A run weighed its direction, and that is why it is unsure."""
        return self.unsure and self.evidence is not None and self.evidence.unsure

    @property
    def _by_reviewer(self) -> bool:
        return self.evidence is not None and self.evidence.source is Source.EXPERT


def edge_accounts(review: Review, tested: Report, table: Table) -> tuple[EdgeAccount, ...]:
    """The graph's edges, strongest first, and then those that were rejected."""
    known = ((facts, review.evidence_for(facts.edge)) for facts in all_edge_facts(review, tested, table))
    timed = bool(delays_of(table, review.graph))
    accounts = (EdgeAccount(facts, evidence, is_ruled(evidence, review.rules), timed) for facts, evidence in known)
    return tuple(sorted(accounts, key=lambda a: (not a.facts.present, a.facts.own_past, -(a.strength or 0))))

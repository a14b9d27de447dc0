"""What the rows say about an edge's direction, and how far this table lets that be believed.

A clear margin in the score is clear evidence only where the score's model fits. Rounding, caps, hidden causes and
computed columns make the margin large and wrong, but they also leave marks: noise that still depends on the causes,
claims that fail, and many edges. Each feature is therefore a reading times the absence of one such mark, and changes
sign with the direction.
"""

from dataclasses import dataclass

import numpy as np

from ..falsification import Report
from ..search import OrderSearch, ScoredOrder, Scorer

FEATURES = ("collider", "margin_if_independent", "margin_if_upheld", "margin_if_sparse")


@dataclass(frozen=True)
class Soundness:
    """How much the data's own draft behaves like a system that the score describes. Each runs from 0 to 1."""

    independent: float
    """Its noises do not depend on their causes."""
    upheld: float
    """Its claims of independence hold."""
    sparse: float

    @property
    def overall(self) -> float:
        return self.independent * self.upheld


def soundness(scorer: Scorer, draft: ScoredOrder, report: Report) -> Soundness:
    """Where there is no noise or no claim to test, that part is middling."""
    misfits = [
        misfit for node, parents in draft.parents.items() if (misfit := scorer.misfit(node, parents)) is not None
    ]
    tested = any(test.p_value is not None for test in report.tests)
    causes = ({scorer.owners[parent] for parent in parents} - {node} for node, parents in draft.parents.items())
    density = sum(map(len, causes)) / len(draft.order)
    return Soundness(
        independent=float(np.exp(-np.mean(misfits or [0.005]) / 0.012)),
        upheld=float(np.exp(-max(report.violation_fraction - 0.05, 0) / 0.15)) if tested else 0.3,
        sparse=float(np.exp(-2 * max(density - 1, 0))),
    )


def edge_features(
    search: OrderSearch, draft: ScoredOrder, cause: int, effect: int, compelled: bool, sound: Soundness
) -> np.ndarray:
    """In the order of `FEATURES`. ``compelled`` says that the draft's independences fix the pair's direction."""
    if draft.order.index(cause) > draft.order.index(effect):
        return -edge_features(search, draft, effect, cause, compelled, sound)
    margin = search.reversal(draft, cause, effect)[1]
    # The scale is the difference between two directions that chance and a poor fit produce.
    reading = np.tanh(margin / (0.03 + 0.8 / np.sqrt(search.scorer.rows)))
    features = (
        compelled * sound.upheld * np.tanh(margin / 0.005),
        *(reading * gate for gate in (sound.independent, sound.upheld, sound.sparse)),
    )
    return np.round(features, 3)  # so that a change of units cannot break a tie

"""How often each edge comes back when the graph is drafted again from a random half of the rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed

from ..independence import one_blas_thread
from ..progress import Watcher
from .sample import Sample, some_rows
from .score import Scorer
from .search import Constraints, OrderSearch, Pair, ScoredOrder

_MOST_ROWS = 1_000
_FEWEST_ROWS = 20


def edge_frequencies(
    scorer: Scorer, constraints: Constraints, draft: ScoredOrder, halves: int, seed: int, watcher: Watcher
) -> dict[Pair, float] | None:
    """None if there are too few rows to halve. The rules, the votes and the knowledge are held as they are.

    Each search starts from the draft's order, and may keep, turn or drop its links but add none: a full search
    of every half would take several times as long as the run.
    """
    sample = scorer.sample
    if sample.rows < 2 * _FEWEST_ROWS:
        return None
    unlinked = {
        (a, b) for a in draft.order for b in draft.order if a not in draft.parents[b] and b not in draft.parents[a]
    }
    constraints = replace(constraints, barred=constraints.barred | unlinked)
    generator, size = np.random.default_rng(seed), min(sample.rows // 2, _MOST_ROWS)
    draws = (np.sort(generator.choice(sample.rows, size, replace=False)) for _ in range(halves))
    work = (delayed(_edges)(sample, rows, scorer.edge_penalty, constraints, draft.order, seed) for rows in draws)
    counts: Counter[Pair] = Counter()
    for done, edges in enumerate(Parallel(return_as="generator")(work), 1):
        counts.update(edges)
        watcher.checkpoint()
        watcher.status(f"Looking for each edge again in random halves of the rows ({done} of {halves})", done / halves)
    return {pair: count / halves for pair, count in counts.items()}


def _edges(
    sample: Sample, rows: np.ndarray, penalty: float, constraints: Constraints, order: Sequence[int], seed: int
) -> list[Pair]:
    """A half varies about the whole as the whole does about the truth, so its edges pay the whole's penalty."""
    with one_blas_thread():
        search = OrderSearch(Scorer(some_rows(sample, rows), seed, penalty), constraints, lambda: None)
        parents = search.swept(order).parents
    return [(parent, node) for node in parents for parent in parents[node]]

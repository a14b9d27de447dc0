"""How often each edge comes back when the graph is drafted again from a random half of the rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from joblib import effective_n_jobs
from joblib.externals.loky import ProcessPoolExecutor

from ..progress import Watcher
from ..stats import Variable, block_halves, halves, one_blas_thread
from .orders import Constraints, OrderSearch, ScoredOrder
from .score import Past, Scorer, Settled

_MOST_ROWS = 1_000
_FEWEST_ROWS = 20
_WORTH_A_PROCESS = 600
"""Edges times halves. A second process takes about as long to start as this much work."""


@dataclass(frozen=True)
class _Half:
    variables: Sequence[Variable]
    settled: Settled
    constraints: Constraints
    order: tuple[int, ...]
    seed: int
    past: Past | None
    rows: np.ndarray

    def edges(self) -> list[tuple[str, str]]:
        names = [variable.name for variable in (*self.variables, *(self.past.variables if self.past else ()))]
        with one_blas_thread():
            variables = [variable.taken(self.rows) for variable in self.variables]
            scorer = Scorer(variables, self.seed, settled=self.settled, past=self.past and self.past.taken(self.rows))
            parents = OrderSearch(scorer, self.constraints, lambda: None).swept(self.order).parents
        return [(names[parent], names[node]) for node in parents for parent in parents[node]]


class Resampling:
    """Begins on a second core, if that pays; `frequencies` then works from the other end. Close it afterwards.

    The rules, the votes and the knowledge are held as they are. Each search starts from the draft's order, and may
    keep, turn or drop its links but add none: a full search of every half would take several times as long as the run.
    With a time or a unit, a half is made of whole units or stretches of time, and a link may take another delay.
    """

    def __init__(self, scorer: Scorer, constraints: Constraints, draft: ScoredOrder, count: int, seed: int) -> None:
        order, parents = draft.order, draft.parents
        linked = {frozenset((scorer.owners[a], b)) for b in order for a in parents[b]}
        unlinked = {
            (a, b) for a, owner in enumerate(scorer.owners) for b in order if frozenset((owner, b)) not in linked
        }
        given = scorer.settled(), replace(constraints, barred=constraints.barred | unlinked)
        count *= scorer.rows >= 2 * _FEWEST_ROWS
        if scorer.past:
            drawn = block_halves(scorer.past.background.timeline.blocks(), count, seed)
        else:
            drawn = halves(np.arange(scorer.rows), count, _MOST_ROWS, seed)
        self._halves = [_Half(scorer.variables, *given, order, seed, scorer.past, rows) for rows in drawn]
        worthwhile = len(self._halves) * sum(map(len, parents.values())) >= _WORTH_A_PROCESS
        one_thread = {"OPENBLAS_NUM_THREADS": "1"}
        self._pool = ProcessPoolExecutor(1, env=one_thread) if worthwhile and effective_n_jobs(-1) > 1 else None
        self._sent = [self._pool and self._pool.submit(half.edges) for half in self._halves]

    def frequencies(self, watcher: Watcher) -> dict[tuple[str, str], float] | None:
        """None if there are too few rows to halve."""
        counts, total = Counter[tuple[str, str]](), len(self._halves)
        for done, (half, sent) in enumerate(reversed(list(zip(self._halves, self._sent, strict=True)))):
            watcher.checkpoint()
            watcher.status(
                f"Looking for each edge again in random halves of the rows ({done} of {total})", done / total
            )
            counts.update(sent.result() if sent and not sent.cancel() and not sent.exception() else half.edges())
        return {pair: count / total for pair, count in counts.items()} if total else None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)

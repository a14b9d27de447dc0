"""Findings for a page, which asks again and again and must not wait for a model."""

from dataclasses import replace
from threading import Lock

from cachetools import LRUCache, cached

from ..data import Knowledge, Table
from ..errors import ModelError
from ..llm import Model, Ranker, Reply, Request
from ..progress import Watcher
from .judgement import Findings, consult
from .opinion import Opinion
from .pair import pair_of
from .sample import chosen_rows
from .scores import Scores, scores_on


class _NotRemembered(Exception):
    pass


class _Memory:
    """Stands in for a model, with only the answers that it has given before."""

    concurrency, terse = 1, True

    def __init__(self, model: Model) -> None:
        self.name, self._model = model.name, model

    def identity(self) -> str:
        return self._model.identity()

    def knowledge_characters(self) -> int:
        return 0

    def complete(self, request: Request, watcher: Watcher, on_text: object) -> Reply:
        raise _NotRemembered


@cached(LRUCache(1000), key=lambda table, *rest: (table.digest, *rest), lock=Lock())
def _scores(table: Table, x: str, y: str, regressors: bool) -> Scores:
    pair = pair_of(table, x, y)
    return scores_on(pair, chosen_rows(pair, 0), 0, regressors)


def at_hand(
    table: Table, x: str, y: str, knowledge: Knowledge, model: Model | None, context: str = "", brief: bool = False
) -> Findings:
    """The data's scores, and the model's opinion if it has given one before.

    A language model is never started. A `Ranker` answers at once, so it is asked.
    ``brief`` leaves out the two slow scores, which `fused` does not read.
    """
    pair = pair_of(table, x, y, context, knowledge)
    scores = _scores(table, min(x, y), max(x, y), not brief)
    if x > y:
        scores = replace(scores, values={name: -score for name, score in scores.values.items()})
    findings = Findings(pair, scores)
    try:
        if isinstance(model, Ranker):
            return consult(findings, model, Watcher())
        return consult(findings, _Memory(model), Watcher(), reason=False) if model else findings
    except _NotRemembered:
        return findings
    except ModelError as error:
        return replace(findings, opinion=Opinion(note=str(error)))

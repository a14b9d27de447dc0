"""The light adviser, as a model that can be chosen like any other."""

from collections.abc import Sequence

import numpy as np

from ...errors import InputError
from ...progress import Watcher
from ..model import OnText, Reply, Request
from .encoder import load_encoder
from .head import Embed, Head, features_of, shipped_digest, shipped_head
from .reading import Reader, Reading

LIGHT_ADVISER = "Light adviser"
WRITES_NOTHING = (
    "The light adviser is a small classifier of names, and cannot write a graph or any other text. "
    "Use it with the fusion method, or choose a language model."
)


class LightModel:
    """A `Model` and a `Ranker`. It holds nothing, so it can be sent to another process."""

    name = LIGHT_ADVISER
    concurrency = 1
    terse = False

    def identity(self) -> str:
        return f"light:{shipped_digest()}"

    def knowledge_characters(self) -> int:
        return 0

    def complete(self, request: Request, watcher: Watcher, on_text: OnText) -> Reply:
        raise InputError(WRITES_NOTHING)

    def precedence(self, variables: Sequence[tuple[str, str]], watcher: Watcher) -> np.ndarray:
        """For each (name, description) and each other one, the log-odds that it comes first, given that one does.

        The row and the column of a variable that it cannot read are 0.
        """
        encoder, head = load_encoder(watcher), shipped_head()
        readings = Reader(encoder.vocabulary, head.lexicon).read(variables)
        return precedence_by(head, readings, lambda texts: encoder.embed(texts, watcher))


def precedence_by(head: Head, readings: Sequence[Reading | None], embed: Embed) -> np.ndarray:
    places = [place for place, reading in enumerate(readings) if reading]
    log_odds = np.zeros((len(readings), len(readings)))
    if len(places) > 1:
        log_odds[np.ix_(places, places)] = head.log_odds(features_of(list(filter(None, readings)), embed))
    return log_odds

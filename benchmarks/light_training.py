"""Fitting the light adviser's head to labelled tables, by a logistic loss on the pairs that their stages order."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from core.llm.light.head import Embed, Features, Head, features_of, term_matrix
from core.llm.light.reading import Reader, Reading, as_words, words_in

from .light_tables import LabelledTable

_UNITS, _EPOCHS, _TABLES_A_STEP = 128, 20, 12
_RATE, _DECAY = 2e-3, 0.05
_VECTOR_SCALE, _TERM_SCALE = 20, 4
_VECTOR_DROPOUT, _UNIT_DROPOUT, _TERM_DROPOUT = 0.4, 0.3, 0.1
_VIEWS = (0.45, 0.4, 0.15)
"""How often a variable is shown whole, by its name alone, and by its description alone."""
_FEWEST_USES = 3


def lexicon_of(tables: Sequence[LabelledTable], vocabulary: frozenset[str]) -> frozenset[str]:
    """The words that the vocabulary lacks: those of descriptions, and those of names if they are long or recur."""
    plain = Reader(vocabulary, ())
    in_names = Counter(word for t in tables for word in {w for name, _ in t.variables for w in words_in(name)})
    words = {word for table in tables for _, description in table.variables for word in words_in(description)}
    words |= {word for word, count in in_names.items() if count > 1 or len(word) > 5}
    return frozenset(word for word in words if word.isascii() and not plain.lists(word))


def fit_head(
    tables: Sequence[LabelledTable],
    embed: Embed,
    lexicon: frozenset[str],
    networks: int,
    seed: int = 0,
) -> Head:
    """The mean of several networks, laid side by side as one. Its temperatures are 1."""
    texts = [(as_words(name), as_words(about)) for table in tables for name, about in table.variables]
    whole = [Reading(name, about) for name, about in texts]
    views = [*whole, *(Reading(name) for name, _ in texts), *(Reading(about, about) for _, about in texts)]
    features = features_of(views, embed)
    uses = Counter(term for terms in features.terms[: len(whole)] for term in set(terms))
    terms = tuple(sorted(term for term, count in uses.items() if count >= _FEWEST_USES))
    examples = _Examples(tables, features, terms)
    fitted = [_fit_network(examples, np.random.default_rng([seed, number])) for number in range(networks)]
    hidden, bias, output, term_scores = zip(*fitted, strict=True)
    scaled = np.hstack(hidden) * _VECTOR_SCALE
    return Head(
        scaled,
        np.concatenate(bias) - examples.centre @ scaled,
        np.concatenate(output) / networks,
        terms,
        np.mean(term_scores, axis=0) * _TERM_SCALE,
        np.ones(3),
        lexicon,
    )


class _Examples:
    def __init__(self, tables: Sequence[LabelledTable], features: Features, terms: Sequence[str]) -> None:
        self.vectors, self.centre = features.vectors, features.vectors.mean(axis=0)
        self.terms = term_matrix(features.terms, {term: place for place, term in enumerate(terms)})
        self.stages = np.concatenate([table.stages for table in tables])
        self.table = np.repeat(range(len(tables)), [len(table.stages) for table in tables])
        self.tables = len(tables)


def _fit_network(examples: _Examples, random: np.random.Generator) -> list[np.ndarray]:
    """Adam with weight decay, and a rate that falls to zero."""
    width = examples.vectors.shape[1]
    start = (
        random.normal(0, 0.5 / width**0.5, (width, _UNITS)),
        np.zeros(_UNITS),
        random.normal(0, 0.3 / _UNITS**0.5, _UNITS),
        np.zeros(examples.terms.shape[1]),
    )
    weights = [part.astype(np.float32) for part in start]
    means, squares = ([np.zeros_like(part) for part in weights] for _ in range(2))
    steps = max(1, examples.tables // _TABLES_A_STEP)
    batches = [batch for _ in range(_EPOCHS) for batch in np.array_split(random.permutation(examples.tables), steps)]
    for step, batch in enumerate(batches, 1):
        rate = _RATE * min(step / 20, 1) * (1 - step / (len(batches) + 1))
        gradients = _gradients(weights, examples, np.flatnonzero(np.isin(examples.table, batch)), random)
        for part, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            part -= rate * (_DECAY * part + (1 - 0.99**step) ** 0.5 * mean / (np.sqrt(square) + 1e-8))
    return weights


def _gradients(
    weights: Sequence[np.ndarray], examples: _Examples, variables: np.ndarray, random: np.random.Generator
) -> list[np.ndarray]:
    def kept(shape: tuple[int, ...], dropout: float) -> np.ndarray:
        return (random.random(shape, np.float32) > dropout) / np.float32(1 - dropout)

    hidden, bias, output, term_scores = weights
    rows = variables + len(examples.stages) * random.choice(len(_VIEWS), len(variables), p=_VIEWS)
    vectors, terms = examples.vectors[rows], examples.terms[rows]
    inputs = (vectors - examples.centre) * _VECTOR_SCALE * kept(vectors.shape, _VECTOR_DROPOUT)
    terms.data *= _TERM_SCALE * kept(terms.data.shape, _TERM_DROPOUT)
    sums = inputs @ hidden + bias
    active = (sums > 0) * kept(sums.shape, _UNIT_DROPOUT)
    scores = (sums * active) @ output + terms @ term_scores

    stages, table = examples.stages[variables], examples.table[variables]
    ordered = (table[:, None] == table) & (stages[:, None] != stages)
    errors = (expit(scores[:, None] - scores) - (stages[:, None] < stages)) * ordered
    by_score = (errors.sum(axis=1) / ordered.sum()).astype(np.float32)
    by_sum = np.outer(by_score, output) * active
    return [inputs.T @ by_sum, by_sum.sum(axis=0), (sums * active).T @ by_score, terms.T @ by_score]

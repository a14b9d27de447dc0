"""The paper's random-graph benchmark: the same shape of graph, with the variables shuffled."""

import itertools
import math
from collections.abc import Callable

import numpy as np
import scipy

from ..errors import Cancelled
from ..graph import Claim, MarkovStructure
from ..independence import IndependenceTester
from .results import PAPER_LEVEL, PermutationTest, rejected_share

DEFAULT_PERMUTATIONS = 100
"""Enough for the interval of a share of zero to end below 5%."""

_ALWAYS_ENUMERATED = math.factorial(5)
_CLAIMS_AT_ONCE = 5000


def shuffles(size: int, wanted: int, seed: int) -> list[tuple[int, ...]]:
    """Every order of a few variables, or else ``wanted`` different ones."""
    if math.factorial(size) <= max(wanted, _ALWAYS_ENUMERATED):
        return list(itertools.permutations(range(size)))
    generator = np.random.default_rng(seed)
    drawn: dict[tuple[int, ...], None] = {}
    while len(drawn) < wanted:
        drawn[tuple(generator.permutation(size).tolist())] = None
    return list(drawn)


def _interval(count: int, total: int, exhaustive: bool) -> tuple[float, float]:
    """Clopper and Pearson's, which errs on the wide side for draws without replacement."""
    if exhaustive:
        return count / total, count / total
    low, high = scipy.stats.binomtest(count, total).proportion_ci(method="exact")
    return float(low), float(high)


def permutation_test(
    structure: MarkovStructure,
    independence: IndependenceTester,
    permutations: int,
    seed: int,
    cancelled: Callable[[], bool],
) -> PermutationTest | None:
    names = structure.measured
    claims = [claim for claim, obstacle in structure.claims.items() if not obstacle]
    own = rejected_share(outcome.p_value for outcome in independence.test_all(claims, cancelled=cancelled))
    if own is None:
        return None
    orders = shuffles(len(names), permutations, seed)
    shares: list[float | None] = []
    equivalent, step = 0, max(1, _CLAIMS_AT_ONCE // len(claims))
    for start in range(0, len(orders), step):
        if cancelled():
            raise Cancelled
        batch: list[Claim] = []
        for order in orders[start : start + step]:
            new = {name: names[index] for name, index in zip(names, order, strict=True)}
            moved = [structure.moved(claim, new) for claim in claims]
            equivalent += all(structure.separated(*claim) for claim in moved)
            batch += moved
        p_values = [outcome.p_value for outcome in independence.test_all(batch, once=True, cancelled=cancelled)]
        shares += [rejected_share(p_values[at : at + len(claims)]) for at in range(0, len(batch), len(claims))]

    # A shuffled graph with nothing testable has not been shown to fit worse.
    as_good = sum(share is None or share <= own for share in shares)
    fractions = tuple(share for share in shares if share is not None)
    total, exhaustive = len(orders), len(orders) == math.factorial(len(names))
    return PermutationTest(
        permutations=total,
        exhaustive=exhaustive,
        p_equivalent=equivalent / total,
        p_random=as_good / total,
        falsifiable=equivalent / total <= PAPER_LEVEL,
        p_equivalent_interval=_interval(equivalent, total, exhaustive),
        p_random_interval=_interval(as_good, total, exhaustive),
        p_better=sum(share < own for share in fractions) / total,
        fractions=fractions,
    )

"""The cost of giving a variable a set of parents: its remaining entropy, plus a penalty for each edge."""

import itertools

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from .entropy import class_entropy, entropy, numeric_entropy, parameter_cost
from .sample import Features, Sample, standardised
from .screen import Screen

Parents = frozenset[int]

_EFFECT_FLOOR = 0.008
"""An edge must gain this many nats a row however many rows there are: a partial correlation of about 0.13."""
_POINT_MASS = 0.1
_COARSE = 100
"""With this many distinct values or fewer, a variable is a count or a rating."""
_MOST_INTERACTING = 5


class Scorer:
    def __init__(self, sample: Sample, seed: int, edge_penalty: float = 0.0) -> None:
        self.sample = sample
        self.edge_penalty = edge_penalty or _EFFECT_FLOOR + 4 * parameter_cost(sample.rows)
        self._costs: dict[tuple[int, Parents], float] = {}
        self._rankings: dict[tuple[int, Parents], list[int]] = {}
        generator = np.random.default_rng(seed)
        self._grains = [_grain(variable.values, generator) for variable in sample.variables]
        self._screen = Screen(sample)
        self.formulas = _formulas(sample)

    def cost(self, node: int, parents: Parents) -> float:
        if (node, parents) not in self._costs:
            # Rounded, so that a change of units cannot break a tie.
            self._costs[node, parents] = round(self._entropy(node, parents), 7) + self.edge_penalty * len(parents)
        return self._costs[node, parents]

    def candidates(self, node: int, parents: Parents) -> list[int]:
        """The variables that might be worth adding as a parent, most promising first."""
        if (node, parents) not in self._rankings:
            on_mean, on_spread = self._screen.gains(node, parents)
            ranked = (
                int(other)
                for gains, least in ((on_mean, self.edge_penalty / 2), (on_spread, self.edge_penalty))
                for other in np.argsort(-gains, kind="stable")
                if gains[other] > least and other != node and other not in parents
            )
            self._rankings[node, parents] = list(dict.fromkeys(ranked))
        return self._rankings[node, parents]

    def _entropy(self, node: int, parents: Parents) -> float:
        if computed := [cost for terms, cost in self.formulas[node].items() if terms <= parents]:
            return min(computed)
        variable = self.sample.variables[node]
        predictors = [self.sample.variables[parent] for parent in sorted(parents)]
        plain = self._design([predictor.features for predictor in predictors])
        logged = None
        if any(predictor.log_features for predictor in predictors):
            logged = self._design([predictor.log_features or predictor.features for predictor in predictors])
        if variable.discrete:
            return min(class_entropy(variable.values, *design) for design in (plain, logged) if design)

        # A value that fills many rows (no sales, a list price) is predicted as a class, and the rest as a number.
        rest = _off_the_point_mass(variable.values)
        total = 0.0 if rest.all() else class_entropy(rest.astype(int), *plain)
        values, grain = variable.values[rest], self._grains[node][rest]
        options = [_numeric_entropy(values, grain, rest, *plain)]
        if variable.log_features:
            jacobian = float(np.log(values).mean())
            options.append(_numeric_entropy(np.log(values), grain / values, rest, *(logged or plain)) + jacobian)
        elif logged:
            options.append(_numeric_entropy(values, grain, rest, *logged))
        if len(np.unique(values)) <= _COARSE:
            options.append(_entropy_by_ranks(values + grain, rest, *plain))
        return total + float(rest.mean()) * (min(options) - _log_spread(variable.values))

    def _design(self, predictors: list[Features]) -> tuple[np.ndarray, list[int]]:
        """Straight lines, then products of pairs, then curves; and the number of columns after each group."""
        lines = [features.linear for features in predictors]
        single = [line for line in lines if line.shape[1] == 1]
        pairs = itertools.combinations(single, 2) if len(single) <= _MOST_INTERACTING else ()
        products = [product - product.mean() for product in (a * b for a, b in pairs)]
        groups = (lines, products, [features.curved for features in predictors])
        sizes = np.cumsum([sum(block.shape[1] for block in group) for group in groups])
        design = np.hstack([np.empty((self.sample.rows, 0)), *itertools.chain(*groups)])
        return design, sorted(set(sizes.tolist()))


def _off_the_point_mass(values: np.ndarray) -> np.ndarray:
    """The rows that do not hold a value which stands out by its frequency: all of them, if none does."""
    distinct, counts = np.unique(values, return_counts=True)
    stands_out = (
        len(counts) > 1 and counts.max() >= _POINT_MASS * len(values) and counts.max() > 2 * np.sort(counts)[-2]
    )
    return values != distinct[counts.argmax()] if stands_out else np.ones(len(values), bool)


def _formulas(sample: Sample) -> list[dict[Parents, float]]:
    """For each variable, the sets of others that give it, with its entropy then."""
    formulas: list[dict[Parents, float]] = [{} for _ in sample.names]
    for formula in sample.formulas:
        members = formula.members
        # Solving for a member with a point mass would need the others to cancel exactly in all those rows.
        smooth = [member for member in members if _off_the_point_mass(sample.variables[member].values).all()]
        for member, cost in zip(members, formula.costs, strict=True):
            if member in (smooth or members):
                formulas[member][frozenset(members) - {member}] = cost
    return formulas


def _log_spread(values: np.ndarray) -> float:
    largest = np.abs(values).max() or 1.0
    return float(np.log(largest) + np.log((values / largest).std() + 1e-300))


def _numeric_entropy(
    values: np.ndarray, grain: np.ndarray, rows: np.ndarray, design: np.ndarray, sizes: list[int]
) -> float:
    """In the values' own units, on some rows of the design."""
    if not rows.all():
        design = design[rows] - design[rows].mean(axis=0)
    affordable = [size for size in sizes if size < len(values) / 4]
    design = design[:, : max(affordable, default=0)]
    spread = _log_spread(values)
    return numeric_entropy(standardised(values), grain / np.exp(spread), design, affordable) + spread


def _entropy_by_ranks(values: np.ndarray, rows: np.ndarray, design: np.ndarray, sizes: list[int]) -> float:
    """A count piles up at its lowest values whatever its mean, so it is fitted through its normal scores."""
    scores, no_grain = ndtri(rankdata(values) / (len(values) + 1)), np.zeros(len(values))
    return _numeric_entropy(scores, no_grain, rows, design, sizes) - entropy(scores) + entropy(values)


def _grain(values: np.ndarray, generator: np.random.Generator) -> np.ndarray:
    gaps = np.diff(np.unique(values))
    step = np.quantile(gaps, 0.25) if len(gaps) else 0.0
    return generator.uniform(-0.5, 0.5, len(values)) * step

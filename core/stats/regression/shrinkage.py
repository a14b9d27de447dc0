"""The terms that a fit did not choose are small, not zero.

A chosen form omits every bend too faint to prove, and its draws know nothing of that. So the likeliest of the other
terms are put back under a prior that holds them near zero, and the draws come from the posterior, as with a penalised
spline (Wood, *Generalized Additive Models*).
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import chdtrc

from .fitting import Regression, standard_draws
from .solving import Solution, solve, whitener
from .terms import Columns, Term, TermBuilder, inputs_of, times

_FAINT = 0.6
"""The prior variance of a term that shows no sign of itself, as a multiple of its sampling variance."""
_LIKELY = 0.02
"""That of a term that is expected, as a share of the noise's variance."""
_LEVEL_PRIOR = 2.5  # the spread of one level's log odds or log rate against another's, before any row is seen
_MOST_CURVED, _MOST_INTERACTING, _WIDEST_GROUP = 8, 4, 12
_ROWS_PER_TERM = 4
_UNEVEN = 0.005
_ADDS_NOTHING = 1e-9


def softened(
    fit: Regression,
    columns: Columns,
    levelled: Sequence[bool],
    y: np.ndarray,
    random: np.random.Generator,
    faint: bool = True,
) -> Regression:
    """``columns`` may go on past those of the fit. The further ones are expected to matter a little.

    Without ``faint`` terms, it only keeps a level with few events from looking certain.
    """
    if fit.exact or (not faint and fit.family not in ("logit", "poisson")):
        return fit
    basis = TermBuilder(columns, levelled)
    expected = [basis.main(place) for place in range(fit.basis.size, basis.size)]
    groups = [*expected, *(_faint_groups(fit, basis, columns) if faint else ())]
    return _refitted(replace(fit, basis=basis), groups, len(expected), columns, y, random)


def spread_of(
    errors: np.ndarray, columns: Columns, levelled: Sequence[bool], random: np.random.Generator, faint: bool
) -> Regression | None:
    """How the size of the errors follows the columns, as a factor near 1. The first column is the fitted mean.

    Without ``faint`` terms, it is None unless the size clearly varies.
    """
    basis, sizes = TermBuilder(columns, levelled), np.abs(errors) / np.abs(errors).mean() + 0.05
    flat = solve(np.ones((len(sizes), 1)), np.sqrt(sizes), "linear")  # the root keeps one large error from deciding
    groups = []
    for place in range(basis.size):
        shapes = [shape for shape in (basis.main(place), *basis.curves(place)[1:3]) if shape]
        trials = ([*dict.fromkeys([*shapes[0], *shape])] for shape in shapes)
        if any(chdtrc(len(t), _score(basis.design(t, columns, len(sizes))[:, 1:], flat)) < _UNEVEN for t in trials):
            groups += shapes
        elif faint:
            groups += [basis.main(place), *basis.curves(place)[:1]] if place < _MOST_CURVED else []
    if not groups:
        return None
    empty = Regression(basis, [], "gamma", np.zeros((1, 1)), 0.0, 1.0, (0.0, 0.0), sizes - 1, 0.0, False)
    fit = _refitted(empty, groups, int(faint), columns, sizes, random, even=True)
    design, coefficients = basis.design(fit.terms, columns, len(sizes)), fit.coefficients.copy()
    coefficients[0] -= design.mean(axis=0) @ coefficients  # the errors keep their own typical size
    low, high = np.quantile(design @ coefficients[:, 0], (0.005, 0.995))
    return replace(fit, coefficients=coefficients, limits=(low - 0.1, high + 0.1))


def _faint_groups(fit: Regression, basis: TermBuilder, columns: Columns) -> Iterator[list[Term]]:
    """Each input's next curves, and the products of the strongest inputs."""
    strengths = np.zeros(basis.size)
    for term, weight, column in zip(fit.terms, fit.coefficients[1:, 0], basis.columns(fit.terms, columns), strict=True):
        strengths[sorted(inputs_of(term))] += abs(weight) * column.std()
    places = np.argsort(-strengths, kind="stable").tolist()
    for place in places[:_MOST_CURVED]:
        curves = [curve for curve in basis.curves(place) if not set(fit.terms).issuperset(curve)]
        yield from curves[: 1 + (len(curves) == len(basis.curves(place)))]
    for a, b in itertools.combinations(places[:_MOST_INTERACTING], 2):
        if len(product := times(basis.main(a), basis.main(b))) <= _WIDEST_GROUP:
            yield product


def _score(new: np.ndarray, now: Solution) -> float:
    """The chi-square for adding these columns to a fit."""
    new = new * now.root_weights[:, None]
    sizes = np.einsum("ij,ij->j", new, new)
    new = new - now.orthonormal @ (now.orthonormal.T @ new)
    new = new @ whitener(new.T @ new, sizes * 100)
    spread = np.maximum((new**2).T @ now.residuals**2, np.mean(now.residuals**2))
    return float(np.sum((new.T @ now.residuals) ** 2 / (spread + 1e-300)))


def _precision(added: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """What adds nothing, such as the product of two levels that never meet, is held at zero and not left free."""
    scale = np.sqrt(np.outer(sizes, sizes)).clip(1e-12)
    values, vectors = np.linalg.eigh(added / scale)
    return (vectors * np.where(values < _ADDS_NOTHING, 1, values)) @ vectors.T * scale


def _refitted(
    fit: Regression,
    groups: list[list[Term]],
    expected: int,
    columns: Columns,
    y: np.ndarray,
    random: np.random.Generator,
    even: bool = False,
) -> Regression:
    """With ``even``, the draws take the noise to be as large in one row as in another."""
    unit, terms, spans = (y - fit.centre) / fit.scale, list(fit.terms), []
    for place, group in enumerate(groups):
        new = [term for term in group if term not in terms]
        if new and (len(terms) + len(new)) * _ROWS_PER_TERM <= len(y):
            spans.append((slice(len(terms) + 1, len(terms) + len(new) + 1), place < expected))
            terms += new
    design, chosen = fit.basis.design(terms, columns, len(y)), len(fit.terms) + 1
    by_level = [False, *(term[0][1] == "level" and fit.family in ("logit", "poisson") for term in terms)]
    penalty = np.diag(np.array(by_level) / _LEVEL_PRIOR**2)
    now = solve(design[:, :chosen], unit, fit.family, fit.coefficients[:, 0], penalty[:chosen, :chosen])

    weighted = design * now.root_weights[:, None]
    gram, inputs = weighted.T @ weighted, [set[int](), *map(inputs_of, terms)]
    for span, likely in spans:
        # The prior is on what a group adds to the plainer terms of its own inputs.
        own = [place for place in range(span.start) if inputs[place] <= inputs[span.start]]
        shared = gram[span, own] @ whitener(gram[np.ix_(own, own)], gram.diagonal()[own])
        shown = _score(design[:, span], now) / (span.stop - span.start) - 1
        prior = max(_FAINT, shown, likely * _LIKELY * len(y))
        penalty[span, span] += _precision(gram[span, span] - shared @ shared.T, gram.diagonal()[span]) / prior
    if spans:
        now = solve(design, unit, fit.family, now.coefficients, penalty)

    # A chance's variance follows from its mean, which holds even where no event was seen.
    errors = np.ones(len(y)) if fit.family == "logit" else now.left_out()
    if even:
        errors = np.full(len(y), now.residuals.std())
    scores = now.orthonormal * errors[:, None]
    values, vectors = np.linalg.eigh(scores.T @ scores + np.mean(errors**2) * now.whitener.T @ penalty @ now.whitener)
    root = now.whitener @ (vectors * np.sqrt(values.clip(0)))
    draws = now.coefficients[:, None] + root @ standard_draws(root.shape[1], random)
    return replace(fit, terms=terms, coefficients=draws)

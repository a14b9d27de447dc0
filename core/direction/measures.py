"""What can be measured of one direction, "cause explains effect". A score is the difference between two directions."""

from dataclasses import astuple, dataclass

import numpy as np
from scipy.special import ndtri

from ..stats import ranks, standardised
from ..stats.regression.smoother import Smoother
from .dependence import Hsic, distance_correlation, entropy, hsic
from .sample import Side

_TINY = 1e-6


@dataclass(frozen=True)
class Costs:
    """Each is lower in the more plausible direction."""

    slope: float
    anm: float
    hsic: float
    cds: float
    location_scale: float
    location_scale_hsic: float
    entropy: float
    non_gaussian: float
    description_length: float
    quantile: float
    igci: float


@dataclass(frozen=True, eq=False)
class Measures:
    costs: Costs
    after_curve: Hsic
    """Between the cause and the residuals."""
    after_scale: Hsic
    """The same, with their changing spread removed."""
    gaussian: float
    """The smallest p-value against a Gaussian cause, a straight line and Gaussian noise."""
    features: np.ndarray
    """The costs and further traits, as the network takes them."""


def measure(cause: Side, effect: Side) -> Measures:
    u, v, rows = cause.values, effect.values, len(cause.values)
    straight = v - u * (u @ v / rows)
    smoother = Smoother(u)
    curve = smoother.fit(v)
    scaled = smoother.location_scale(v, curve)
    after_line, after_curve, after_scale = hsic(u, straight), hsic(u, curve.residuals), hsic(u, scaled.noise)
    own, error = entropy(u), _log(np.mean(curve.residuals**2))
    additive_entropy = own + entropy(curve.residuals)
    scaled_entropy = own + entropy(scaled.noise) + scaled.log_spread.mean()
    cells = _quantile_cells(u)
    costs = Costs(
        slope=_log(np.mean(straight**2)) - 2 * np.log(np.ptp(v)),
        anm=_log(distance_correlation(u, curve.residuals)),
        hsic=_excess(after_curve),
        cds=_log(_dissimilarity(cells, v)),
        location_scale=float(scaled.log_spread.mean()),
        location_scale_hsic=_excess(after_scale),
        entropy=min(additive_entropy, scaled_entropy),
        non_gaussian=own + entropy(straight),
        description_length=np.log(np.ptp(u)) + 0.5 * error + 0.5 * curve.parameters * np.log(rows) / rows,
        quantile=_log(_quantile_loss(cells, v) / _quantile_loss([np.arange(rows)], v)),
        igci=np.log(np.ptp(u)) - own,
    )
    scores_u, scores_v = (standardised(ndtri((ranks(w) + 0.5) / rows)) for w in (u, v))
    unbent = smoother.fit(scores_v).residuals  # what is left if the effect was measured through a monotone distortion
    shapes = [_shape(w) for w in (u, straight, curve.residuals, scaled.noise)]
    traits = [
        *(additive_entropy, scaled_entropy, own, error, np.log(curve.parameters), scaled.log_spread.std()),
        *(_excess(after_line), _excess(hsic(u, unbent)), entropy(unbent), _log(np.mean(unbent**2))),
        *(_excess(hsic(u, np.abs(curve.residuals - np.median(curve.residuals)))), abs(scores_u @ scores_v) / rows),
        *(
            np.log(rows),
            np.log(cause.exact.levels / rows),
            1 / cause.exact.levels,
            cause.exact.commonest / rows,
            cause.exact.nominal,
        ),
        *(np.log1p(abs(skew)) for skew, _ in shapes),
        *(np.log(kurtosis + _TINY) for _, kurtosis in shapes),
        np.arcsinh(shapes[0][0] * shapes[1][0] * np.sign(u @ v)),
    ]
    # Jarque and Bera's statistic has two degrees of freedom.
    normal = [np.exp(-rows / 12 * (skew**2 + (kurtosis - 3) ** 2 / 4)) for skew, kurtosis in shapes[:2]]
    return Measures(
        costs,
        after_curve,
        after_scale,
        float(min(*normal, after_line.p_value)),
        np.array([*astuple(costs), *traits], float),
    )


def _log(value: float | np.floating) -> float:
    return float(np.log(value + _TINY))


def _excess(test: Hsic) -> float:
    """Adding the chance level keeps two values that are both mere noise from looking far apart."""
    return float(np.log1p(test.ratio))


def _shape(values: np.ndarray) -> tuple[float, float]:
    """Skewness and kurtosis."""
    z = standardised(values)
    squares = z * z
    return float(np.mean(squares * z)), float(np.mean(squares * squares))


def _quantile_cells(cause: np.ndarray) -> list[np.ndarray]:
    return np.array_split(np.argsort(cause), int(np.clip(np.sqrt(len(cause)) / 2.5, 3, 20)))


def _dissimilarity(cells: list[np.ndarray], effect: np.ndarray) -> float:
    """Fonollosa's CDS: how much the effect's distribution, once centred, varies from one cell to another."""
    centred = [effect[cell] - effect[cell].mean() for cell in cells]
    edges = np.quantile(np.concatenate(centred), np.arange(1, 8) / 8)
    shares = [np.bincount(np.searchsorted(edges, part), minlength=8) / len(part) for part in centred]
    return float(np.sqrt(np.var(shares, axis=0).mean()))


def _quantile_loss(cells: list[np.ndarray], effect: np.ndarray) -> float:
    """The pinball loss of three quantiles in each cell, after Tagasovska and others' bQCD."""
    levels, total = np.array([0.113, 0.5, 0.887]), _TINY
    for cell in cells:
        ordered = np.sort(effect[cell])
        gaps = ordered[:, None] - ordered[(levels * len(cell)).astype(int)]
        total += float((gaps * (levels - (gaps < 0))).sum())
    return total

"""What the rows alone say about a pair's direction. A positive score favours X → Y; None abstains."""

import math
from dataclasses import asdict, dataclass

import numpy as np
import scipy

from ..stats import one_blas_thread, ranks
from . import network
from .dependence import Hsic, hsic
from .measures import Measures, measure
from .pair import Pair
from .sample import FEWEST_ROWS, Side, chosen_rows, sides

MODEL = "model"
PAPER_SCORES = ("slope", "random_forest", "knn", "anm", "hsic", "cds")
SOURCES = {
    MODEL: ("Language model", "Reads the names and descriptions, with the two options in both orders."),
    "slope": ("Slope", "The error of a straight line, with each column scaled to its range."),
    "random_forest": ("Random forest", "The out-of-bag error of a forest."),
    "knn": ("k-NN", "The held-out error of the mean of seven neighbours."),
    "anm": ("Kernel ridge ANM", "Distance correlation of held-out residuals with their input."),
    "hsic": ("HSIC", "Kernel dependence of the same residuals on their input."),
    "cds": ("CDS", "How alike the conditional distributions are."),
    "location_scale": ("Location-scale likelihood", "The likelihood of a curve whose spread changes."),
    "location_scale_hsic": ("Location-scale HSIC", "Dependence left once the changing spread is removed too."),
    "entropy": ("Residual entropy", "The entropy of the cause plus that of the noise."),
    "non_gaussian": ("Linear non-Gaussian", "The same for a straight line, as in LiNGAM."),
    "description_length": ("Description length", "The cost of writing down the cause, the curve and the residuals."),
    "quantile": ("Quantile code length", "How much knowing the cause shortens a code of the effect's quantiles."),
    "igci": ("IGCI", "Which column fills its range more evenly."),
    "network": ("Simulation-trained network", "Reads all these measures; it has seen simulated pairs only."),
    "clear": (
        "Clear evidence",
        "The network's vote, where only one direction leaves independent noise.",
    ),
}
DATA_SOURCES = tuple(name for name in SOURCES if name != MODEL)

_NO_DEPENDENCE = "The two columns show no clear dependence. Perhaps neither causes the other."
_UNRELATED = 0.01
_GAUSSIAN = 0.001
_NEIGHBOURS = 7
_TREES, _ROWS_A_TREE = 30, 1000
STRONGEST_EVIDENCE = 9.0
"""In log-odds, before the temperature. From half of this on, no model can overturn it."""


@dataclass(frozen=True)
class Scores:
    values: dict[str, float]
    """A source that abstains is absent."""
    rows: int
    note: str = ""
    """Why some or all abstain."""


def data_scores(pair: Pair, seed: int = 0) -> Scores:
    return scores_on(pair, chosen_rows(pair, seed), seed)


def scores_on(pair: Pair, rows: np.ndarray, seed: int, regressors: bool = True) -> Scores:
    """Without ``regressors``, the forest and k-NN are left out. They are the slow ones, and `fused` reads neither."""
    count = len(rows)
    if pair.dependent and pair.dependent.obstacle:
        return Scores({}, count, pair.dependent.obstacle)
    if count < FEWEST_ROWS:
        return Scores({}, count, f"The data need {FEWEST_ROWS} rows that hold both values, and there are {count}.")
    x, y = sides(pair, rows, seed)
    for side, variable in ((x, pair.x), (y, pair.y)):
        if side.exact.levels < 2:
            return Scores({}, count, f"{variable.name} never changes, so the data cannot tell.")
    with one_blas_thread():
        if note := _hopeless(x, y):
            within = note == _NO_DEPENDENCE and pair.dependent
            return Scores({}, count, "What is left of the two shows no clear dependence." if within else note)
        forward, backward = measure(x, y), measure(y, x)
    values, note = {"network": network.log_odds(forward.features, backward.features)}, ""
    if x.discrete or y.discrete:
        name = (pair.x if x.discrete else pair.y).name
        note = f"{name} has only a few values, so the scores that fit a curve both ways abstain."
    elif min(forward.gaussian, backward.gaussian) > _GAUSSIAN:
        return Scores({}, count, "The pair looks linear with Gaussian noise, which fits both directions equally well.")
    else:
        ahead, behind = asdict(forward.costs), asdict(backward.costs)
        values |= {name: float(behind[name] - ahead[name]) for name in ahead}
        for name, error in (("random_forest", _forest_error), ("knn", _neighbour_error)) if regressors else ():
            values[name] = error(y.values, x.values, seed) - error(x.values, y.values, seed)
    favoured, other = (forward, backward) if values["network"] > 0 else (backward, forward)
    values["clear"] = math.copysign(_clarity(abs(values["network"]), favoured, other, not note), values["network"])
    return Scores({name: values[name] for name in SOURCES if values.get(name)}, count, note)


def _hopeless(x: Side, y: Side) -> str:
    if x.discrete and y.discrete:
        return "Both columns have only a few values, and such a table fits both directions equally well."
    if _independence(x, y) > _UNRELATED:
        return _NO_DEPENDENCE
    if 1 - abs(x.exact.values @ y.exact.values) / len(x.values) < 1e-6:
        return "One column is a copy of the other in other units, so the data cannot tell."
    return ""


def _independence(x: Side, y: Side) -> float:
    """A p-value. Categories were ordered by the other column, which HSIC would take for dependence."""
    if not (x.exact.nominal or y.exact.nominal):
        return hsic(x.values, y.values).p_value
    categories, numbers = (x, y) if x.exact.nominal else (y, x)
    codes, places = categories.exact.codes, ranks(numbers.values)
    traits = places, np.abs(places - places.mean())  # its level and its spread
    groups = [codes == code for code in range(categories.exact.levels)]
    return 2 * min(float(scipy.stats.kruskal(*(trait[group] for group in groups)).pvalue) for trait in traits)


def _clarity(network: float, favoured: Measures, other: Measures, numeric: bool) -> float:
    """Simulations are a fair guide only where the pair behaves like one: a direction leaves independent noise.

    Each test's verdict fades in rather than switching, so that one more row cannot turn the answer over.
    """

    def singles_out(kept: Hsic, rejected: Hsic) -> float:
        return float(np.clip(4 - kept.ratio, 0, 1) * np.clip(rejected.ratio / max(kept.ratio, 1) - 1.5, 0, 1))

    additive = singles_out(favoured.after_curve, other.after_curve)
    scaled = singles_out(favoured.after_scale, other.after_scale)
    # Plain additive noise is the narrower model, so fitting it one way only is evidence beyond the network's.
    contrast = additive * numeric * min(network, 1) * (other.costs.hsic - favoured.costs.hsic)
    return max(additive, scaled) * float(np.clip(2 * (network + contrast - 1), 0, STRONGEST_EVIDENCE))


def _forest_error(cause: np.ndarray, effect: np.ndarray, seed: int) -> float:
    from sklearn.ensemble import RandomForestRegressor

    forest = RandomForestRegressor(
        _TREES, min_samples_leaf=5, max_samples=min(len(cause), _ROWS_A_TREE), oob_score=True, random_state=seed
    )
    return float(np.mean((effect - forest.fit(cause[:, None], effect).oob_prediction_) ** 2))


def _neighbour_error(cause: np.ndarray, effect: np.ndarray, _: int) -> float:
    from scipy.spatial import KDTree

    nearest = KDTree(cause[:, None]).query(cause[:, None], _NEIGHBOURS + 1)[1][:, 1:]
    return float(np.mean((effect - effect[nearest].mean(axis=1)) ** 2))

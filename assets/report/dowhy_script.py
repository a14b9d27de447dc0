"""A causal graph and its effects, rebuilt in plain DoWhy. CausalFusion wrote this file but is not needed to run it.

    pip install "dowhy>=0.14"
    python THIS_FILE [ROWS.csv]

DoWhy fits its own regressions. Where a relation is a straight line, the two estimates agree closely; where it is
curved, expect DoWhy's to fall in or near the reported interval.
"""

import logging
import re
import sys
import warnings
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from dowhy import CausalModel, gcm
from dowhy.graph import check_valid_backdoor_set
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer, StandardScaler

Effect = dict[str, Any]

# --- The analysis ---
ROWS_FILE = "rows.csv"
COLUMNS: dict[str, str] = {}
EDGES: list[tuple[str, str]] = []
HIDDEN_COMMON_CAUSES: list[tuple[str, str]] = []
LINKS_WITHOUT_DIRECTION: list[tuple[str, str]] = []
EFFECTS: list[Effect] = []
# --- The method ---


def build_graph() -> nx.DiGraph:
    """A node that is not among the columns is unmeasured."""
    graph = nx.DiGraph(EDGES)
    graph.add_nodes_from(COLUMNS)
    for pair in HIDDEN_COMMON_CAUSES:
        graph.add_edges_from((f"hidden cause of {pair[0]} and {pair[1]}", name) for name in pair)
    return graph


def as_typed(text: str) -> str:
    """The CSV file has an apostrophe before any text that a spreadsheet would run as a formula."""
    return re.sub(r"^'(?=\s*[=+\-@]|[\t\r])", "", text)


def days(dates: Any) -> Any:
    return (pd.to_datetime(dates, format="ISO8601", utc=True) - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)


def load(path: Path) -> pd.DataFrame:
    cells = pd.read_csv(path, dtype=str, keep_default_na=False, na_values=[""]).rename(columns=as_typed)
    if absent := [name for name in COLUMNS if name not in cells]:
        sys.exit(f"{path} has no column {absent[0]!r}. Use the rows from CausalFusion's Report page.")
    read = {"number": pd.to_numeric, "date": days, "levels": lambda column: column.map(as_typed, na_action="ignore")}
    return pd.DataFrame({name: read[kind](cells[name]) for name, kind in COLUMNS.items()})


def identify(graph: nx.DiGraph, rows: pd.DataFrame, effect: Effect) -> str:
    """What DoWhy makes of the route that CausalFusion took."""
    cause, outcome = effect["cause"], effect["outcome"]
    if not nx.has_path(graph, cause, outcome):
        return "no path leads from the cause to the outcome"
    if effect["method"] == "backdoor":
        valid = check_valid_backdoor_set(graph, [cause], [outcome], effect["adjusted_for"])["is_dseparated"]
        given = effect["adjusted_for"] or "nothing"
        return f"adjusting for {given} {'blocks' if valid else 'does NOT block'} every back door"
    estimand = CausalModel(rows, [cause], [outcome], graph).identify_effect(proceed_when_unidentifiable=True)
    routes = [route for route in ("backdoor", "frontdoor", "iv") if estimand.estimands.get(route)]
    return f"identified by {' or '.join(routes)}" if routes else "DoWhy finds no route"


def numbers(rows: pd.DataFrame, names: list[str], prefix: str) -> pd.DataFrame:
    """These columns under plain names, with an indicator for every level but the first."""
    frame = pd.get_dummies(rows[names], drop_first=True, dtype=float) if names else rows[[]]
    return frame.set_axis([f"{prefix}{place}" for place in range(frame.shape[1])], axis="columns")


def estimate(rows: pd.DataFrame, effect: Effect) -> float | None:
    """The effect of x on y, given the columns w, by way of the instruments or mediators z."""
    cause, outcome, method, start, end = (effect[key] for key in ("cause", "outcome", "method", "start", "end"))
    if method in ("no_path", "not_identified"):
        return 0.0 if method == "no_path" else None
    rows = rows.dropna(subset=[cause, outcome, *effect["adjusted_for"], *effect["through"]]).reset_index(drop=True)
    y = rows[outcome].map(effect["outcome_values"]) if effect["outcome_values"] else rows[outcome]
    x, w, z = rows[cause], numbers(rows, effect["adjusted_for"], "w"), numbers(rows, effect["through"], "z")
    others = {}
    if COLUMNS[cause] == "levels":  # x marks the level moved to; each further level gets an indicator of its own
        others = {f"level{i}": 1.0 * (x == level) for i, level in enumerate(sorted(set(x) - {start, end}))}
        x, start, end = 1.0 * (x == end), 0.0, 1.0
    elif COLUMNS[cause] == "date" and start is not None:
        start, end = days(start), days(end)
    data = pd.concat([w, z], axis="columns").assign(**others, x=x, y=y.astype(float))
    if method == "backdoor" and not effect["linear"]:
        return curved(data, start, end, list(others)) / effect["per"]
    route = {"backdoor": back_door, "frontdoor": front_door, "instrument": instrument}[method]
    slope = route(data, [*w, *others], list(z))
    return slope * (1 if start is None else end - start) / effect["per"]


def slope_by(method: str, data: pd.DataFrame, edges: list[tuple[str, str]]) -> float:
    model = CausalModel(data, "x", "y", nx.DiGraph(edges))
    estimand = model.identify_effect(method_name="maximal-adjustment", proceed_when_unidentifiable=True)
    return float(np.ravel(model.estimate_effect(estimand, method, effect_modifiers=[]).value)[0])


def back_door(data: pd.DataFrame, given: list[str], _: list[str]) -> float:
    return slope_by("backdoor.linear_regression", data, [("x", "y"), *((w, end) for w in given for end in "xy")])


def front_door(data: pd.DataFrame, given: list[str], mediators: list[str]) -> float:
    """The effect of x on each mediator, times that mediator's on y with x held fixed; all as straight lines."""

    def step(cause: str, outcome: str, fixed: list[str]) -> float:
        held = data[fixed].add_prefix("held_")
        return back_door(held.assign(x=data[cause], y=data[outcome]), list(held), [])

    return sum(step("x", z, given) * step(z, "y", ["x", *given, *(m for m in mediators if m != z)]) for z in mediators)


def instrument(data: pd.DataFrame, given: list[str], instruments: list[str]) -> float:
    """DoWhy's estimator takes no covariates, so they are regressed out first."""
    used, fixed = data[["x", "y", *instruments]], data[given].assign(one=1.0)
    left = used - LinearRegression().fit(fixed, used).predict(fixed)
    edges = [("x", "y"), ("hidden", "x"), ("hidden", "y"), *((z, "x") for z in instruments)]
    return slope_by("iv.instrumental_variable", left, edges)


def curved(data: pd.DataFrame, start: float | None, end: float | None, other_levels: list[str]) -> float:
    """Fit the outcome with splines and products of its inputs, then move the cause in every row."""
    inputs = [name for name in data if name != "y"]
    splines = SplineTransformer(n_knots=6, knots="quantile", extrapolation="linear")
    features = make_union(splines, PolynomialFeatures(2, include_bias=False))
    regression = make_pipeline(StandardScaler(), features, StandardScaler(), RidgeCV(np.logspace(-3, 3, 13)))
    model = gcm.InvertibleStructuralCausalModel(nx.DiGraph((name, "y") for name in inputs))
    for name in inputs:
        model.set_causal_mechanism(name, gcm.EmpiricalDistribution())
    model.set_causal_mechanism("y", gcm.AdditiveNoiseModel(gcm.ml.SklearnRegressionModel(regression)))
    gcm.fit(model, data)

    def mean_if(move: Any) -> float:
        moves = {"x": move} | dict.fromkeys(other_levels, lambda _: 0.0)
        return float(gcm.counterfactual_samples(model, moves, observed_data=data)["y"].mean())

    if start is not None:
        return mean_if(lambda _: end) - mean_if(lambda _: start)
    step = data["x"].std() / 10  # per unit: each row moves a little from where it is
    return (mean_if(lambda x: x + step) - mean_if(lambda x: x - step)) / (2 * step)


def main(arguments: list[str]) -> None:
    warnings.simplefilter("ignore")
    logging.getLogger("dowhy").setLevel(logging.ERROR)
    gcm.config.disable_progress_bars()
    path = Path(arguments[0]) if arguments else Path(__file__).with_name(ROWS_FILE)
    if not path.is_file():
        sys.exit(f"{path} was not found. Save the rows from CausalFusion's Report page there, or give their path.")
    graph, rows = build_graph(), load(path)
    print(f"{len(rows):,} rows; a graph of {len(graph)} variables and {graph.number_of_edges()} edges.")
    if LINKS_WITHOUT_DIRECTION:
        print(f"DoWhy's graphs cannot hold links with no direction, so these are left out: {LINKS_WITHOUT_DIRECTION}")
    for effect in EFFECTS:
        value = estimate(rows, effect)
        print(f"\n{effect['question']}\n  On the graph: {identify(graph, rows, effect)}")
        print(f"  DoWhy:        {'no estimate' if value is None else f'{value:.6g}'}")
        print(f"  CausalFusion: {effect['reported']}")


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    main(sys.argv[1:])

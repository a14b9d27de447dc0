"""The examples on offer, and how one is loaded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from ..data import Knowledge, ReadOptions, Table, table_from_frame
from ..errors import InputError
from ..graph import Graph
from ..paths import ASSETS
from ..wording import did_you_mean
from . import cafes, delivery, ecommerce, teams
from .health import health_insurance

_SIMULATED_ROWS = 2000


@dataclass(frozen=True)
class Example:
    key: str
    title: str
    summary: str
    simulated: bool
    credit: str
    _draw: Callable[[int], pd.DataFrame] = field(repr=False)
    _truth: Graph | None = field(default=None, repr=False)
    roles: ReadOptions = field(default_factory=ReadOptions, repr=False, compare=False)
    """The time and unit columns."""


@dataclass(frozen=True)
class LoadedExample:
    table: Table
    csv: bytes
    """The same rows as a file."""
    knowledge: Knowledge
    truth: Graph | None
    """The graph of the equations behind a simulated table. Nobody knows a real table's."""


EXAMPLES = (
    Example(
        key="ecommerce",
        title="Online shop",
        summary="How do advertising, discounts and delivery times turn into revenue?",
        simulated=True,
        credit="Simulated by CausalFusion; no real shop is described.",
        _draw=partial(ecommerce.SYSTEM.sample, _SIMULATED_ROWS),
        _truth=ecommerce.SYSTEM.graph,
    ),
    Example(
        key="delivery",
        title="Delivery station",
        summary="What keeps a parcel station at full capacity, and makes its deliveries late?",
        simulated=True,
        credit="Simulated by CausalFusion; no real station is described.",
        _draw=partial(delivery.SYSTEM.sample, _SIMULATED_ROWS),
        _truth=delivery.SYSTEM.graph,
    ),
    Example(
        key="teams",
        title="Staff survey",
        summary="Why do people leave? Here the data alone get several directions wrong.",
        simulated=True,
        credit="Simulated by CausalFusion; no real company is described.",
        _draw=partial(teams.SYSTEM.sample, _SIMULATED_ROWS),
        _truth=teams.SYSTEM.graph,
    ),
    Example(
        key="cafes",
        title="Café chain",
        summary="Cafés week by week. How soon do ads pay off, and what do queues cost later?",
        simulated=True,
        credit="Simulated by CausalFusion; no real chain is described.",
        _draw=cafes.SYSTEM.sample,
        _truth=cafes.SYSTEM.graph,
        roles=cafes.SYSTEM.options,
    ),
    Example(
        key="health",
        title="Health insurance",
        summary="Do people see the doctor less when they pay more of the bill?",
        simulated=False,
        credit=(
            "RAND Health Insurance Experiment (public domain): a random sample of the extract by "
            "Cameron and Trivedi (2005), as shipped with statsmodels."
        ),
        _draw=health_insurance,
    ),
)


def load_example(key: str, seed: int = 0) -> LoadedExample:
    """One of `EXAMPLES`. Another seed gives other rows from the same source."""
    by_key = {example.key: example for example in EXAMPLES}
    if key not in by_key:
        raise InputError(f"There is no example '{key}'. {did_you_mean(key, by_key)}")
    frame = by_key[key]._draw(seed)
    return LoadedExample(
        table=table_from_frame(frame, f"{key}.csv", by_key[key].roles),
        csv=frame.to_csv(index=False, lineterminator="\n").encode(),
        knowledge=Knowledge((ASSETS / "examples" / f"{key}.md").read_text(encoding="utf-8")),
        truth=by_key[key]._truth,
    )

"""Series and panels whose true graph is known."""

from core.data import table_from_frame
from core.examples import SimulatedSeries


def e(at, spread=1.0):
    return at.noise.gaussian(spread)


def shop(periods=300, units=1, lift=0.6, **more):
    """Ads lift visits two weeks later, visits make sales at once, and sales pay for next week's ads."""
    equations = {
        "ads": lambda at: 0.4 * at("sales", 1) + at.level(2) + e(at),
        "visits": lambda at: 0.4 * at("visits", 1) + lift * at("ads", 2) + at.level(2) + e(at),
        "sales": lambda at: 0.6 * at("visits") + at.period / 50 + e(at),
        "rent": lambda at: 0.9 * at("rent", 1) + at.period / 200 + e(at),
    }
    return SimulatedSeries(equations | more, "week", periods, units, "store")


def rows_of(system, seed=0, change=lambda frame: frame):
    """The table of its variables."""
    table = table_from_frame(change(system.sample(seed)), "series.csv", system.options)
    return table.select(table.usable)


def between(graph):
    """Each edge as (cause, effect, lag), without those from a variable's own past."""
    return {(*edge, 0) for edge in graph.edges} | {*graph.without_own_past.lagged}

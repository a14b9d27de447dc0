"""The series and panels on which the settings of lagged discovery were chosen. The numbers are in standard units."""

import numpy as np

from core.examples import Moment, SimulatedSeries


def e(at: Moment, spread: float = 1.0) -> np.ndarray:
    return at.noise.gaussian(spread)


SERIES_DEVELOPMENT = {
    "warehouse (linear, feedback)": SimulatedSeries(
        {
            "orders": lambda at: 0.6 * at("orders", 1) - 0.25 * at("delay", 2) + e(at),
            "backlog": lambda at: 0.7 * at("backlog", 1) + 0.5 * at("orders") - 0.3 * at("staff", 1) + e(at),
            "staff": lambda at: 0.5 * at("staff", 1) + 0.25 * at("backlog", 3) + e(at),
            "delay": lambda at: 0.3 * at("delay", 1) + 0.4 * at("backlog", 1) + e(at),
            "errors": lambda at: 0.4 * at("orders") - 0.3 * at("staff") + e(at),
            "complaints": lambda at: 0.4 * at("complaints", 1) + 0.3 * at("delay") + 0.3 * at("errors", 4) + e(at),
        },
        "day",
        500,
    ),
    "web shop (seasonal, skewed)": SimulatedSeries(
        {
            "ads": lambda at: np.exp(0.5 * np.log(at("ads", 1)) + 0.2 * at.cycle(7) + e(at, 0.4)),
            "emails": lambda at: 1.0 * (at.noise.uniform(0, 1) < 0.25 + 0.15 * at.cycle(7, 1)),
            "visits": lambda at: np.exp(
                0.4 * np.log(at("visits", 1))
                + 0.15 * np.log(at("ads", 2))
                + 0.2 * at("emails")
                + 0.2 * at.cycle(7, 5)
                + 0.2 * at.cycle(365.25, 340)
                + at.period / 2000
                + e(at, 0.15)
            ),
            "price": lambda at: 0.8 * at("price", 1) + 0.4 * at.cycle(365.25) + e(at),
            "orders": lambda at: at("visits") * np.exp(-0.06 * at("price") + 0.1 * at.cycle(7, 6) + e(at, 0.15)),
            "returns": lambda at: at("orders", 5) ** 0.7 * np.exp(0.3 * at.cycle(7) + e(at, 0.3)),
            "tickets": lambda at: at.noise.random.poisson(6 * at("orders", 1) + 6 * at("returns")),
        },
        "day",
        730,
    ),
    "plant (nonlinear)": SimulatedSeries(
        {
            "load": lambda at: 0.7 * at("load", 1) + at.cycle(24, 14) + at.noise.uniform(-1.7, 1.7),
            "heat": lambda at: 0.5 * at("heat", 1) + 1.5 * np.tanh(at("load", 1)) - 0.4 * at("cooling", 1) + e(at),
            "cooling": lambda at: 0.4 * at("cooling", 1) + 0.6 * np.maximum(at("heat"), 0) + e(at),
            "speed": lambda at: 0.6 * at("speed", 1) + e(at),
            "vibration": lambda at: 0.3 * at("vibration", 1) + 0.3 * at("speed", 2) ** 2 + e(at),
            "defects": lambda at: 0.25 * at("heat", 1) * at("speed", 1) + 0.4 * at("vibration") + e(at),
            "power": lambda at: 0.5 * at("load") + 0.4 * np.abs(at("cooling")) + 0.3 * at("power", 1) + e(at),
        },
        "hour",
        1000,
    ),
    "economy (drifting, short)": SimulatedSeries(
        {
            "oil": lambda at: at("oil", 1) + e(at),
            "prices": lambda at: 0.6 * at("prices", 1) + 0.35 * at("oil", 1) + at.drift(0.1) + e(at),
            "rate": lambda at: 0.8 * at("rate", 1) + 0.25 * at("prices", 2) + e(at),
            "loans": lambda at: 0.5 * at("loans", 1) - 0.35 * at("rate") + at.drift(0.2) + e(at),
            "building": lambda at: 0.5 * at("building", 1) + 0.4 * at("loans", 3) + 1.5 * at.cycle(12, 6) + e(at),
            "jobs": lambda at: 0.9 * at("jobs", 1) + 0.3 * at("building", 1) + at.period / 100 + e(at),
            "gold": lambda at: at.drift(0.5) + e(at),
        },
        "month",
        240,
    ),
    "stores (panel, common shocks)": SimulatedSeries(
        {
            "weather": lambda at: 0.5 * at("weather", 1) + at.cycle(52.18, 28) + at.shared(1, "weather"),
            "promotion": lambda at: 1.0 * (at.level(0.5) - 0.3 * at("sales", 1) + e(at) > 0.5),
            "footfall": lambda at: (
                0.4 * at("footfall", 1) + 0.4 * at("weather") + at.level(1) + at.shared(0.5, "holiday") + e(at)
            ),
            "stock": lambda at: 0.6 * at("stock", 1) - 0.3 * at("sales", 1) + at.level(1) + e(at),
            "sales": lambda at: (
                0.3 * at("sales", 1)
                + 0.5 * at("footfall")
                + 0.8 * at("promotion")
                + 0.5 * np.tanh(at("stock") / 2)
                + at.level(1)
                + at.shared(0.5, "holiday")
                + e(at)
            ),
            "hours": lambda at: 0.5 * at("hours", 1) + 0.2 * at("sales", 2) + at.level(0.01) * at.period + e(at),
        },
        "week",
        104,
        30,
    ),
    "accounts (short panel)": SimulatedSeries(
        {
            "calls": lambda at: 0.3 * at("calls", 1) - 0.2 * at("usage", 1) + at.level(1) + e(at),
            "training": lambda at: 0.4 * at("calls") + at.level(1) + at.noise.exponential(1),
            "usage": lambda at: 0.6 * at("usage", 1) + 0.35 * at("training", 1) + at.level(1) + e(at),
            "outages": lambda at: at.shared(0.7, "outage") + e(at),
            "tickets": lambda at: 0.4 * at("outages") + 0.3 * at("usage") + at.level(2) + e(at),
            "spend": lambda at: 0.5 * at("spend", 1) + 0.3 * at("usage", 2) - 0.25 * at("tickets", 1) + e(at),
        },
        "month",
        24,
        100,
    ),
}

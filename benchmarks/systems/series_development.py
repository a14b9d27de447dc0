"""The series and panels that were in view while lagged discovery was changed. The numbers are in standard units."""

import numpy as np
from scipy.special import expit

from core.examples import Moment, SimulatedSeries


def e(at: Moment, spread: float = 1.0) -> np.ndarray:
    return at.noise.gaussian(spread)


def heavy(at: Moment) -> np.ndarray:
    return at.noise.random.standard_t(4, at.noise.rows)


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
    "hospital (counts, weekly rhythm)": SimulatedSeries(
        {
            "cold": lambda at: 0.75 * at("cold", 1) + 0.6 * at.cycle(365.25, 15) + e(at),
            "calls": lambda at: at.noise.random.poisson(np.exp(4 + 0.06 * at("cold", 3) + 0.15 * at.cycle(7))),
            "admissions": lambda at: at.noise.random.poisson(12 + 0.3 * at("calls", 1) + 3 * at.cycle(7, 1)),
            "discharges": lambda at: at.noise.random.poisson(12 + 0.5 * at("admissions", 4) + 5 * at.cycle(7, 4)),
            "beds": lambda at: 0.85 * at("beds", 1) + 30 + at("admissions") - at("discharges") + e(at, 6),
            "wait": lambda at: np.exp(0.3 * np.log(at("wait", 1)) + 0.01 * at("beds") + e(at, 0.3)),
            "agency": lambda at: 0.4 * at("agency", 1) + 0.8 * np.log(at("wait", 2)) + e(at),
        },
        "day",
        900,
    ),
    "servers (heavy tails, thresholds, feedback)": SimulatedSeries(
        {
            "requests": lambda at: 0.8 * at("requests", 1) + 0.8 * at.cycle(24, 13) + heavy(at),
            "machines": lambda at: 0.7 * at("machines", 1) + 1.2 * expit(at("cpu", 2)) + e(at, 0.5),
            "cpu": lambda at: 0.2 * at("cpu", 1) + 0.5 * at("requests") - 0.6 * at("machines", 1) + e(at),
            "latency": lambda at: np.logaddexp(0, at("cpu")) + 0.3 * at("latency", 1) + heavy(at),
            "retries": lambda at: 1.2 * (at("latency", 1) > 2) + at.noise.exponential(1),
            "memory": lambda at: 0.95 * at("memory", 1) + 0.15 * at("requests", 1) + e(at),
            "backups": lambda at: 1.5 * at.cycle(24, 2) + e(at),
            "disk": lambda at: 0.5 * at("backups") + 0.25 * at("retries", 3) + at.drift(0.1) + e(at),
        },
        "hour",
        1200,
    ),
    "market (drifting, weak and Gaussian)": SimulatedSeries(
        {
            "harvest": lambda at: 0.5 * at("harvest", 1) + at.cycle(52.18, 35) + e(at),
            "freight": lambda at: at("freight", 1) + 0.05 + e(at),
            "price": lambda at: (
                0.7 * at("price", 1) - 0.3 * at("harvest", 2) + 0.2 * at("freight") + 0.2 * at("demand", 1) + e(at)
            ),
            "income": lambda at: 0.9 * at("income", 1) + at.drift(0.05) + e(at),
            "demand": lambda at: 0.4 * at("demand", 1) - 0.35 * at("price") + 0.2 * at("income", 4) + e(at),
            "imports": lambda at: 0.6 * at("imports", 1) + 0.3 * at("price", 3) + at.drift(0.15) + e(at),
        },
        "week",
        312,
    ),
    "regions (few units, multiplicative)": SimulatedSeries(
        {
            "spend": lambda at: np.exp(
                0.5 * np.log(at("spend", 1)) + 0.2 * np.log(at("revenue", 2)) + at.level(0.3) + e(at, 0.25)
            ),
            "leads": lambda at: at("spend", 1) ** 0.5 * np.exp(at.level(0.6) + 0.2 * at.cycle(52.18) + e(at, 0.25)),
            "sellers": lambda at: np.exp(0.85 * np.log(at("sellers", 1)) + at.level(0.1) + e(at, 0.1)),
            "deals": lambda at: at("leads", 3) ** 0.5 * at("sellers") ** 0.6 * np.exp(at.period / 600 + e(at, 0.2)),
            "rebate": lambda at: at.noise.beta(2, 6),
            "revenue": lambda at: at("deals") * (1 - at("rebate")) * np.exp(at.level(0.4) + e(at, 0.15)),
        },
        "week",
        156,
        5,
    ),
    "riders (panel, a national price)": SimulatedSeries(
        {
            "fuel": lambda at: 0.8 * at("fuel", 1) + at.shared(1, "fuel"),
            "rain": lambda at: np.maximum(at.shared(0.6, "rain") + 0.5 * at.cycle(7) + e(at), 0),
            "drivers": lambda at: (
                0.5 * at("drivers", 1) - 0.2 * at("fuel", 1) + 0.3 * at("fare", 2) + at.level(1) + e(at)
            ),
            "requests": lambda at: (
                0.3 * at("requests", 1) + 0.6 * at("rain") - 0.3 * at("wait", 1) + at.cycle(7, 5) + at.level(1) + e(at)
            ),
            "fare": lambda at: 1.5 * np.tanh(0.3 * (at("requests") - at("drivers"))) + at.level(0.3) + e(at, 0.7),
            "wait": lambda at: 0.3 * at("requests") - 0.3 * at("drivers") + at.noise.exponential(1),
            "tips": lambda at: -0.25 * at("wait") + at.level(1) + at.shared(0.3, "payday") + e(at),
        },
        "day",
        120,
        40,
    ),
    "firms (very short panel)": SimulatedSeries(
        {
            "research": lambda at: 0.5 * at("research", 1) + 0.25 * at("profit", 1) + at.level(1) + e(at),
            "patents": lambda at: at.noise.random.poisson(np.logaddexp(0, 3 + 0.8 * at("research", 1) + at.level(1))),
            "exports": lambda at: 0.4 * at("exports", 1) + at.shared(0.8, "cycle") + at.level(1) + e(at),
            "profit": lambda at: (
                0.4 * at("exports") + 0.15 * at("patents", 1) + at.shared(0.8, "cycle") + at.level(1) + e(at)
            ),
            "hiring": lambda at: 0.3 * at("hiring", 1) + 0.4 * at("profit") + at.level(0.5) + e(at),
        },
        "quarter",
        12,
        300,
    ),
}

"""Series and panels that were written after the settings of lagged discovery were fixed."""

import numpy as np
from scipy.special import expit

from core.examples import SimulatedSeries

from .series_development import e, heavy

SERIES_HELD_OUT = {
    "call centre (counts, feedback)": SimulatedSeries(
        {
            "faults": lambda at: 0.55 * at("faults", 1) + at.noise.exponential(1),
            "mailings": lambda at: 1.0 * (at.noise.uniform(0, 1) < 0.2),
            "calls": lambda at: at.noise.random.poisson(
                90 + 5 * at("faults") + 12 * at("mailings", 2) + 0.5 * at("abandoned", 1) + 25 * at.cycle(7)
            ),
            "agents": lambda at: 0.6 * at("agents", 1) + 0.03 * at("calls", 7) + at.cycle(7) + e(at),
            "wait": lambda at: np.logaddexp(0, 0.06 * (at("calls") - 90) - 0.4 * (at("agents") - 9) + e(at)),
            "abandoned": lambda at: at.noise.random.poisson(3 + 2.5 * at("wait")),
            "praise": lambda at: 0.7 * at("praise", 1) - 0.3 * at("wait", 3) + at.drift(0.05) + e(at),
        },
        "day",
        600,
    ),
    "grid (nonlinear, daily rhythm)": SimulatedSeries(
        {
            "heat": lambda at: 0.85 * at("heat", 1) + 0.7 * at.cycle(24, 14) + e(at, 0.7),
            "wind": lambda at: 0.9 * at("wind", 1) + e(at, 0.6),
            "supply": lambda at: 4 * expit(at("wind")) + 0.2 * at("supply", 1) + e(at, 0.6),
            "demand": lambda at: (
                0.5 * at("demand", 1) + 0.3 * np.abs(at("heat", 2)) - 0.2 * at("price", 1) + at.cycle(24, 18) + e(at)
            ),
            "price": lambda at: 0.3 * at("price", 1) + 0.5 * at("demand") - 0.5 * at("supply") + heavy(at),
            "storage": lambda at: 0.9 * at("storage", 1) - 0.8 * np.tanh(at("price", 1) / 2) + e(at),
            "imports": lambda at: 0.4 * at("imports", 1) + 0.3 * np.maximum(at("price", 3), 0) + e(at),
        },
        "hour",
        1400,
    ),
    "housing (drifting, monthly)": SimulatedSeries(
        {
            "rate": lambda at: at("rate", 1) + e(at, 0.8),
            "incomers": lambda at: 0.4 * at("incomers", 1) + at.cycle(12, 8) + at.drift(0.1) + e(at),
            "sales": lambda at: (
                0.5 * at("sales", 1) - 0.4 * at("rate", 2) + 0.4 * at("incomers") + at.cycle(12, 5) + e(at)
            ),
            "price": lambda at: 0.9 * at("price", 1) + 0.3 * at("sales", 1) - 0.3 * at("listings", 1) + e(at),
            "listings": lambda at: 0.6 * at("listings", 1) + 0.15 * at("price", 3) + e(at),
            "rent": lambda at: 0.8 * at("rent", 1) + 0.35 * at("incomers", 2) + at.period / 80 + e(at),
        },
        "month",
        300,
    ),
    "apps (few units, growth)": SimulatedSeries(
        {
            "releases": lambda at: at.noise.random.poisson(2, at.noise.rows),
            "crashes": lambda at: np.exp(0.4 * np.log(at("crashes", 1)) + 0.15 * at("releases") + e(at, 0.35)),
            "stars": lambda at: 0.6 * at("stars", 1) - 0.8 * np.log(at("crashes", 1)) + at.level(0.4) + e(at),
            "ads": lambda at: np.exp(0.7 * np.log(at("ads", 1)) + at.level(0.2) + e(at, 0.3)),
            "installs": lambda at: (
                at("ads") ** 0.35 * np.exp(0.06 * at("stars", 2) + at.period / 150 + at.level(0.5) + e(at, 0.2))
            ),
            "income": lambda at: at("installs", 1) ** 0.6 * np.exp(at.drift(0.03) + 0.1 * at.cycle(52.18) + e(at, 0.2)),
        },
        "week",
        130,
        4,
    ),
    "farms (panel, shared weather)": SimulatedSeries(
        {
            "rain": lambda at: at.shared(0.8, "rain") + at.cycle(12, 10) + e(at),
            "watering": lambda at: -0.5 * np.tanh(at("soil", 1)) + at.level(1) + e(at, 0.8),
            "soil": lambda at: 0.6 * at("soil", 1) + 0.5 * at("rain") + 0.4 * at("watering") + e(at),
            "pests": lambda at: 0.5 * at("pests", 1) + 0.25 * at("rain", 2) - 0.6 * at("spraying", 1) + e(at),
            "spraying": lambda at: 1.0 * (0.6 * at("pests") + at.level(0.5) + e(at) > 0.3),
            "growth": lambda at: (
                np.tanh(at("soil", 1) / 2) - 0.3 * at("pests") + at.level(1) + at.shared(0.5, "sun") + e(at)
            ),
        },
        "month",
        72,
        35,
    ),
    "pupils (very short panel)": SimulatedSeries(
        {
            "absence": lambda at: 0.3 * at("absence", 1) + at.level(0.7) + at.noise.exponential(1),
            "tutoring": lambda at: -0.3 * at("marks", 1) + at.level(0.7) + e(at),
            "homework": lambda at: 0.4 * at("homework", 1) - 0.3 * at("absence") + at.level(1) + e(at),
            "marks": lambda at: (
                0.3 * at("marks", 1) + 0.4 * at("homework") + 0.3 * at("tutoring", 1) + at.level(1) + e(at)
            ),
            "morale": lambda at: 0.35 * at("marks", 1) + at.level(1) + at.shared(0.5, "term") + e(at),
        },
        "quarter",
        14,
        220,
    ),
}

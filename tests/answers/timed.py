"""Series and panels to ask about."""

import numpy as np
import pandas as pd

from benchmarks.systems.over_time import lingering
from core.answers import ask
from core.data import ReadOptions, table_from_frame
from core.falsification import Falsifier


def asked(question, sample, graph=None, **options):
    return ask(question, Falsifier(sample.table), graph or sample.graph, **options)


def drawn(system, seed=0):
    return system(np.random.default_rng(seed))


def holds(found, truth, within=np.inf):
    return found.low <= truth <= found.high and found.high - found.low < 2 * within


def shop(weeks=208):
    """Sales have a trend of 0.02 a week and a season. Ads go up by 2 after week 104, and lift them two weeks later."""
    random, week = np.random.default_rng(0), np.arange(weeks)
    ads, noise = lingering(random, (weeks, 2), 0.3).T
    ads += 2 * (week >= 104)
    sales = 50 + 1.5 * np.roll(ads, 2) + 0.02 * week + 3 * np.sin(2 * np.pi * week * 7 / 365.25) + noise / 2
    return pd.DataFrame({"week": pd.date_range("2020-01-06", periods=weeks, freq="7D"), "ads": ads, "sales": sales})


def weekly(frame, name="shop"):
    return table_from_frame(frame, name, ReadOptions(time="week"))

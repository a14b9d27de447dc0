import numpy as np
import pandas as pd

from core.answers import ask
from core.data import table_from_frame
from core.falsification import Falsifier
from core.graph import read_graph
from tests.support import CASES, graph_of


def normal(rows, count, seed=0):
    return np.random.default_rng(seed).normal(size=(count, rows))


def answer(question, columns, graph, second=None, **options):
    """``columns`` and ``second`` are frames or dictionaries; ``graph`` may be text."""
    falsifier = Falsifier(table_from_frame(pd.DataFrame(columns)))
    other = None if second is None else table_from_frame(pd.DataFrame(second), "second")
    return ask(question, falsifier, graph_of(graph) if isinstance(graph, str) else graph, other, **options)


def parts(found):
    return {value.label: value.value for value in found.values}


def said(found, words):
    return any(words in caveat for caveat in found.caveats)


def shop(rows=600, seed=0, views=10_000, price=20):
    """Counts, and two exact formulas."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"views": random.normal(views, 900, rows), "price": random.normal(price, 1, rows).round(2)})
    frame["units"] = random.poisson(frame["views"] / 50 * (frame["price"] / 20) ** -2).astype(float)
    frame["revenue"] = frame["price"] * frame["units"]
    frame["profit"] = frame["revenue"] - 5 * frame["units"]
    return frame


SHOP = "views -> units -> revenue -> profit; price -> units -> profit; price -> revenue"


def case(name):
    """A table of ``tests/cases`` and its graph."""
    return pd.read_csv(CASES / f"{name}.csv"), read_graph(CASES / f"{name}.graph.csv").graph

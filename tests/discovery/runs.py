"""What the tests of discovery share."""

import pandas as pd

from core.data import Knowledge, read_table, table_from_frame
from core.discovery import Discovery, Method, Settings, Task
from core.falsification import Falsifier
from core.graph import Rules
from tests.support import CASES

CHAIN = ["ads", "visits", "carts", "orders", "revenue"]


def case(name):
    table = read_table(CASES / f"{name}.csv")
    return table.select(table.usable)


def table_of(**columns):
    return table_from_frame(pd.DataFrame(columns))


def discovery_of(table, method=Method.DATA, model=None, rules=None, knowledge="", notes=(), earlier=(), **settings):
    settings = Settings(method, **{"permutations": 0, "resamples": 0, **settings})
    task = Task(table, Knowledge(knowledge), rules or Rules(), settings, notes)
    return Discovery(task, Falsifier(table), model, earlier=earlier)


def run(*arguments, **options):
    discovery = discovery_of(*arguments, **options)
    discovery.run()
    return discovery


def best(discovery):
    return discovery.best


def links(graph):
    return {frozenset(link) for link in (*graph.edges, *graph.undirected)}

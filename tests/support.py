"""What tests of every package share."""

import contextlib
import io
import itertools
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from causalfusion._cli import main
from core.graph import Graph

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"


def graph_of(text):
    """A graph from text such as ``a -> b -> c; d``."""
    chains = [[name.strip() for name in chain.split("->")] for chain in text.split(";") if chain.strip()]
    edges = tuple(edge for chain in chains for edge in itertools.pairwise(chain))
    return Graph(tuple(name for chain in chains for name in chain), edges)


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def command(*arguments):
    """Run a command in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
    return Ran(code, out.getvalue(), err.getvalue())


def weekly_shop(weeks=300):
    """A CSV file in which ads lift sales two weeks later, sales lift ads a week later, and price does nothing."""
    ads, sales, price = np.random.default_rng(0).normal(size=(3, weeks))
    for week in range(2, weeks):
        ads[week] += 0.4 * sales[week - 1]
        sales[week] += 0.7 * ads[week - 2] + 0.3 * sales[week - 1]
    dates = pd.date_range("2019-01-07", periods=weeks, freq="7D")
    return pd.DataFrame({"week": dates, "ads": ads, "sales": sales, "price": price}).to_csv(index=False).encode()

"""Processor time and peak memory of a whole run on a panel of 10 variables, at a tenth of its size and in full.

python -m benchmarks.series_scale [--units N]
"""

import argparse
import resource
import sys
import time

from core.data import table_from_frame
from core.discovery import Discovery, Settings, assemble_task
from core.examples import SimulatedSeries
from core.falsification import Falsifier
from core.graph import structural_hamming_distance

from .systems import SERIES_DEVELOPMENT
from .systems.series_development import e

_MORE = {
    "returns": lambda at: 0.3 * at("sales", 3) + at.level(1) + e(at),
    "waste": lambda at: 0.3 * at("stock", 1) + 0.4 * at("waste", 1) + e(at),
    "wages": lambda at: 0.6 * at("hours") + at.level(1) + at.noise.exponential(1),
    "rent": lambda at: 0.8 * at("rent", 1) + at.level(1) + e(at),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--units", type=int, default=1000)
    most, times = parser.parse_args().units, []
    for units in (most // 10, most):
        equations = {**SERIES_DEVELOPMENT["stores (panel, common shocks)"].equations, **_MORE}
        system = SimulatedSeries(equations, "week", 200, units)
        frame, started = system.sample(1000), time.process_time()
        table = table_from_frame(frame, "panel", system.options)
        task = assemble_task(table, table.usable, settings=Settings())
        best = Discovery(task, Falsifier(task.table)).run()
        times.append(time.process_time() - started)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        wrong = structural_hamming_distance(best.graph, system.graph)
        print(f"{units:,} units × 200 periods: {times[-1]:.1f} s, peak {peak:,.0f} MB, {wrong} errors", flush=True)
    print(f"Ten times the rows took {times[1] / times[0]:.1f} times as long.")


if __name__ == "__main__":
    main()

"""A default run's time, against a git revision's: python -m benchmarks.run_speed FOLDER... [--against REVISION]

Each FOLDER holds one folder a table, with data.csv and, where they exist, knowledge.md and truth.csv. Both sides run
the `discover` command. Processor time is that of the whole command, with its imports, threads and worker processes.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from .install_speed import copy_checkout, copy_revision

_MARKS = ("Drafting a graph", "First sketch", "Iteration 1:")


def _discover(tree: Path, table: Path) -> np.ndarray:
    """Processor and clock seconds, errors, and the shares of the run until its sketch and its first iteration."""
    command = [sys.executable, "-m", "causalfusion", "discover", str(table / "data.csv"), "--json"]
    for flag, file in (("--knowledge", "knowledge.md"), ("--truth", "truth.csv")):
        command += [flag, str(table / file)] * (table / file).exists()
    environment, marks = os.environ | {"CAUSALFUSION_HOME": str(tree / "home")}, dict[str, float]()
    before, started = os.times(), time.perf_counter()
    with (tree / "out.json").open("w") as out:
        process = subprocess.Popen(command, cwd=tree, env=environment, stdout=out, stderr=subprocess.PIPE, text=True)
        for line in process.stderr or ():
            marks |= {mark: time.perf_counter() for mark in _MARKS if line.startswith(mark) and mark not in marks}
        if process.wait():
            raise SystemExit(f"discover failed on {table}")
    after, ended = os.times(), time.perf_counter()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    shares = [(marks.get(mark, np.nan) - marks[_MARKS[0]]) / (ended - marks[_MARKS[0]]) for mark in _MARKS[1:]]
    return np.array(
        [processor, ended - started, json.loads((tree / "out.json").read_text()).get("shd", np.nan), *shares]
    )


def _print_row(name: str, ours: np.ndarray, theirs: np.ndarray) -> None:
    times = [f"{a:.1f} s of {b:.1f} s ({a / b:.2f})" for a, b in zip(ours[:2], theirs[:2], strict=True)]
    errors = "" if np.isnan(ours[2]) else f"{ours[2]:.0f} against {theirs[2]:.0f}"
    print("|", " | ".join([name, *times, errors, *(f"{share:.0%}" for share in ours[3:])]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--against", default="b8dc1c7", metavar="REVISION")
    arguments = parser.parse_args()
    tables = [file.parent for folder in arguments.folders for file in sorted(folder.resolve().glob("*/data.csv"))]
    print("| Table | Processor | Clock | Errors | First sketch | First iteration |\n" + "| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        trees, figures = (Path(scratch, "checkout"), Path(scratch, "revision")), []
        copy_checkout(trees[0])
        copy_revision(arguments.against, trees[1])
        for tree in trees:
            subprocess.check_call([sys.executable, "-m", "compileall", "-q", tree])
        for table in tables:
            figures.append([_discover(tree, table) for tree in trees])
            _print_row(table.name, *figures[-1])
    totals = np.nansum(figures, axis=0)
    totals[0, 3:] = np.median(np.array(figures)[:, 0, 3:], axis=0)
    _print_row("**All** (shares: median)", *totals)


if __name__ == "__main__":
    main()

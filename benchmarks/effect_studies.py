"""Effects on studies with a published answer: python -m benchmarks.effect_studies FOLDER

FOLDER holds nsw, nsw_with_cps, nhefs and pensions, each as NAME.csv with NAME.dagitty.txt, and acic/ with
covariates.csv, draw_N.csv and truth.csv. With --baseline, ACIC's time is compared with another checkout's.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

_HERE = Path(__file__).parent.parent
_STUDIES = (
    ("nsw", "nsw", "treat", "re78", 1794, ()),
    ("nsw_with_cps", "nsw", "treat", "re78", 1794, ("--among", "treated")),
    ("nhefs", "nhefs", "qsmk", "wt82_71", 3.4, ()),
    ("pensions", "pensions", "p401k", "nettfa", 12.9, ()),
)


def _command(*words: object, checkout: Path = _HERE) -> tuple[dict[str, Any], float]:
    """Its JSON, and its processor time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    line = [sys.executable, "-m", "causalfusion", *map(str, words), "--json"]
    found = json.loads(subprocess.run(line, cwd=checkout, capture_output=True, check=True).stdout)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return found, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _line(name: str, found: dict[str, Any], truth: float) -> str:
    low, high = found["interval"]
    held = "holds" if low <= truth <= high else "MISSES"
    return f"{name:26} {found['effect']:9.5g}  {low:.5g} to {high:.5g}, which {held} {truth}"


def _after_discovery(folder: Path, scratch: Path) -> None:
    for name, flags in (("", ()), (" with tiers", ("--rules", folder / "nsw.tiers.txt"))):
        _command("discover", folder / "nsw.csv", *flags, "--out", graph := scratch / "found.json")
        found, _ = _command("effect", folder / "nsw.csv", graph, "--cause", "treat", "--outcome", "re78")
        print(_line(f"nsw, discovered{name}", found["if_linked"] or found, 1794), f"\n    {found['headline']}")


def _acic(folder: Path, scratch: Path, checkout: Path) -> float:
    covariates, truths = pd.read_csv(folder / "covariates.csv"), pd.read_csv(folder / "truth.csv")
    edges = [("z", "y"), *((name, end) for name in covariates for end in "zy")]
    pd.DataFrame(edges, columns=["cause", "effect"]).to_csv(graph := scratch / "graph.csv", index=False)
    errors, seconds = [], 0.0
    for draw, truth in truths.itertuples(index=False):
        covariates.join(pd.read_csv(folder / f"draw_{draw}.csv")).to_csv(table := scratch / "draw.csv", index=False)
        found, took = _command("effect", table, graph, "--cause", "z", "--outcome", "y", checkout=checkout)
        print(_line(f"ACIC {draw}", found, truth), flush=True)
        errors.append(found["effect"] - truth)
        seconds += took
    print(f"Root mean square error {np.sqrt(np.mean(np.square(errors))):.3f}, in {seconds:.0f} s of processor time")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--baseline", type=Path, help="a checkout of another release")
    arguments = parser.parse_args()
    folder = arguments.folder
    for name, graph, cause, outcome, truth, flags in _STUDIES:
        files = folder / f"{name}.csv", folder / f"{graph}.dagitty.txt"
        print(_line(name, _command("effect", *files, "--cause", cause, "--outcome", outcome, *flags)[0], truth))
    with tempfile.TemporaryDirectory() as scratch:
        _after_discovery(folder, Path(scratch))
        ours = _acic(folder / "acic", Path(scratch), _HERE)
        if arguments.baseline:
            print("\nThe baseline")
            print(f"Ratio of processor times: {ours / _acic(folder / 'acic', Path(scratch), arguments.baseline):.2f}")


if __name__ == "__main__":
    main()

"""Time and peak memory of reading a clean CSV, against pandas.read_csv: python -m benchmarks.read_speed [MB ...]"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

_MEASURE = """
import sys, time, pandas
from core.data import read_table
for _ in range(2):
    start = time.process_time()
    {reader}(sys.argv[1])
    seconds = time.process_time() - start
    print(seconds, next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def write_table(path: Path, megabytes: int) -> None:
    random, rows = np.random.default_rng(0), 20_000
    frame = pd.DataFrame({f"x{index}": random.normal(100, 30, rows).round(4) for index in range(8)})
    frame["orders"], frame["region"] = random.poisson(5, rows), random.choice(["North", "South", "East"], rows)
    block = frame.to_csv(index=False, header=False)
    path.write_text(",".join(frame) + "\n" + block * round(megabytes * 2**20 / len(block)))


def measure(reader: str, path: Path) -> tuple[float, float]:
    """Processor seconds and peak megabytes (from Linux's /proc), the better of two readings in a fresh process."""
    command = [sys.executable, "-c", _MEASURE.format(reader=reader), str(path)]
    runs = [line.split() for line in subprocess.check_output(command, text=True).splitlines()]
    return min(float(run[0]) for run in runs), min(int(run[1]) for run in runs) / 1024


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for megabytes in map(int, sys.argv[1:] or ("10", "100")):
            write_table(path := Path(folder) / "table.csv", megabytes)
            ours, peer = measure("read_table", path), measure("pandas.read_csv", path)
            print(
                f"{megabytes} MB: {ours[0]:.2f} s against {peer[0]:.2f} s ({ours[0] / peer[0]:.1f} times), "
                f"{ours[1]:.0f} MB against {peer[1]:.0f} MB ({ours[1] / peer[1]:.1f} times)"
            )


if __name__ == "__main__":
    main()

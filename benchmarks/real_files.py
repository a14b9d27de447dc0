"""Check real files against the expected.csv beside them: python -m benchmarks.real_files FOLDER

Its columns are file, rows, columns, numeric_column, mean and missing_in_column.
"""

import argparse
import math
from pathlib import Path

import pandas as pd

from core.data import read_table


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    expected, right = pd.read_csv(folder / "expected.csv"), 0
    for case in expected.itertuples():
        table = read_table(folder / case.file)
        found = table.rows, len(table.columns), table.column(case.numeric_column).missing
        mean = table.frame[case.numeric_column].mean()
        agrees = found == (case.rows, case.columns, case.missing_in_column)
        agrees &= math.isclose(mean, case.mean, rel_tol=1e-5)
        right += agrees
        print(f"{case.file}: {'right' if agrees else 'WRONG'} (rows, columns, missing: {found}; mean {mean:.6g})")
    print(f"{right} of {len(expected)} files read as expected")
    return int(right < len(expected))


if __name__ == "__main__":
    raise SystemExit(main())

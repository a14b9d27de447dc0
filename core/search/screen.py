"""A quick guess at every candidate parent's gain at once, from one matrix of cross-products."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from ..stats import standardised
from .forms import Forms


class Screen:
    def __init__(self, forms: Sequence[Forms]) -> None:
        blocks, extremes, rows = [], [], len(forms[0].variable.values)
        for each in forms:
            best, counts = each.logged or each.plain, each.variable.counts
            blocks.append(np.vstack([best.linear, *[each.plain.linear] * bool(each.logged), best.curved]))
            extremes.append(standardised(((counts.cumsum() - (counts - 1 + rows) / 2) ** 2)[each.variable.codes]))
        ends = np.cumsum([len(block) for block in blocks]).tolist()
        self._columns = [list(range(end - len(block), end)) for block, end in zip(blocks, ends, strict=True)]
        self._targets = [
            [*(columns[: 2 if each.logged else 1] if each.classes is None else columns), ends[-1] + 1 + node]
            for node, (columns, each) in enumerate(zip(self._columns, forms, strict=True))
        ]
        design = np.vstack([*blocks, np.zeros(rows), *extremes])
        self._gram = design @ design.T / rows + 1e-7 * np.eye(len(design))
        # Every variable's columns, padded with the column of zeros to one width.
        widest = max(map(len, self._columns))
        self._padded = np.array([[*columns, *[ends[-1]] * (widest - len(columns))] for columns in self._columns])
        own = design[self._padded]
        self._inner = own @ own.mT / rows + 2e-7 * np.eye(widest)
        self._by_chance = np.array([[len(columns)] for columns in self._columns]) / rows / 4

    def gains(self, node: int, parents: frozenset[int]) -> tuple[np.ndarray, np.ndarray]:
        """What each variable would add to the parents, in nats a row: on the node's mean, and on its spread."""
        given, targets = [column for parent in sorted(parents) for column in self._columns[parent]], self._targets[node]
        known = self._gram[given]
        if given:
            known = lapack.dtrtri(np.linalg.cholesky(known[:, given]), lower=1)[0] @ known
        left = self._gram[targets] - known[:, targets].T @ known
        cross, blocks = left.T[self._padded], known.T[self._padded]
        explained = (cross * np.linalg.solve(self._inner - blocks @ blocks.mT, cross)).sum(axis=1)
        explained /= left[:, targets].diagonal()
        # Rounded, so that a change of units cannot break a tie.
        gains = (-0.5 * np.log1p(-np.minimum(explained, 1 - 1e-9)) - self._by_chance).round(7)
        return gains[:, :-1].max(axis=1), gains[:, -1]

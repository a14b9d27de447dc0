"""A quick guess at every candidate parent's gain at once, from one matrix of cross-products."""

import numpy as np
from scipy.stats import rankdata

from .sample import Sample, standardised


class Screen:
    def __init__(self, sample: Sample) -> None:
        blocks = []
        for variable in sample.variables:
            features = variable.log_features or variable.features
            also = [variable.features.linear] if variable.log_features else []
            blocks.append(np.hstack([features.linear, *also, features.curved]))
        ends = np.cumsum([block.shape[1] for block in blocks])
        self._columns = [np.arange(end - block.shape[1], end) for block, end in zip(blocks, ends, strict=True)]
        self._means = [
            columns if variable.discrete else columns[: 2 if variable.log_features else 1]
            for columns, variable in zip(self._columns, sample.variables, strict=True)
        ]
        extremes = [np.abs(rankdata(variable.values) - sample.rows / 2) ** 2 for variable in sample.variables]
        design = np.column_stack([*blocks, np.zeros(sample.rows), standardised(np.column_stack(extremes))])
        self._first_spread = ends[-1] + 1
        self._gram = design.T @ design / sample.rows
        # Every variable's columns, padded with the column of zeros to one width.
        widest = max(1, *map(len, self._columns))
        self._padded = np.array([[*c, *[ends[-1]] * (widest - len(c))] for c in self._columns], dtype=int)
        self._by_chance = np.array([len(columns) for columns in self._columns]) / sample.rows / 4

    def gains(self, node: int, parents: frozenset[int]) -> tuple[np.ndarray, np.ndarray]:
        """What each variable would add to the parents, in nats a row: on the node's mean, and on its spread."""
        given = np.array([column for parent in sorted(parents) for column in self._columns[parent]], dtype=int)
        factor = np.linalg.cholesky(self._gram[np.ix_(given, given)] + 1e-7 * np.eye(len(given)))
        known = np.linalg.solve(factor, self._gram[given])
        targets, padded = np.append(self._means[node], self._first_spread + node), self._padded
        variance = self._gram[targets, targets] - (known[:, targets] ** 2).sum(axis=0) + 1e-7
        cross = (self._gram[:, targets] - known.T @ known[:, targets])[padded]
        blocks = known.T[padded]
        inner = self._gram[padded[:, :, None], padded[:, None, :]] - blocks @ blocks.transpose(0, 2, 1)
        explained = (cross * np.linalg.solve(inner + 1e-7 * np.eye(padded.shape[1]), cross)).sum(axis=1) / variance
        # Rounded, so that a change of units cannot break a tie.
        gains = np.round(-0.5 * np.log1p(-np.minimum(explained, 1 - 1e-9)) - self._by_chance[:, None], 7)
        return gains[:, :-1].max(axis=1, initial=0.0), gains[:, -1]

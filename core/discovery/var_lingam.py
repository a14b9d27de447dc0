"""VARLiNGAM (Hyvärinen, Zhang, Shimizu and Hoyer, 2010), from lingam's parts.

lingam's own class takes one unbroken series. Given the earlier values as columns, the same steps serve panels and gaps.
"""

import numpy as np


def var_residuals(present: np.ndarray, past: list[np.ndarray]) -> tuple[np.ndarray, int]:
    """What a vector autoregression leaves, and its order by BIC. ``past`` holds the same columns at lag 1, 2, ..."""
    (rows, size), fits = present.shape, []
    for order in range(1, len(past) + 1):
        if order == 1 or (order + 2) * size < rows:
            design = np.hstack(past[:order])
            left = present - design @ np.linalg.lstsq(design, present)[0]
            fits.append(
                (np.linalg.slogdet(left.T @ left / rows)[1] + np.log(rows) * order * size**2 / rows, order, left)
            )
    _, order, left = min(fits, key=lambda fit: fit[:2])
    return left, order


def pruned_weights(present: np.ndarray, past: list[np.ndarray], order: list[int]) -> np.ndarray:
    """By lag, effect and cause. Each variable is fitted on the past and those before it, by the adaptive lasso."""
    from lingam.utils import predict_adaptive_lasso

    cells, size = np.hstack([present, *past]), present.shape[1]
    weights = np.zeros((size, cells.shape[1]))
    for place, effect in enumerate(order):
        causes = [*order[:place], *range(size, cells.shape[1])]
        weights[effect, causes] = predict_adaptive_lasso(cells, causes, effect)
    return weights.reshape(size, -1, size).swapaxes(0, 1)

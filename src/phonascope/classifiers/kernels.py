"""Radial kernels on z-scored features."""

from collections.abc import Iterable, Sequence

import numpy as np


def mean_squared_distances(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Squared Euclidean distances divided by the width, shape (rows, columns). Half the work if both are one array."""
    distances = rows @ columns.T
    distances *= -2
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", columns, columns)
    distances /= rows.shape[1]
    return distances


def radial_kernels(distances: Iterable[np.ndarray], gammas: Sequence[float]) -> np.ndarray:
    """The mean over views of exp(-gamma * distance), shape (gammas, rows, columns)."""
    each_view = (_exponentials(distance, gammas) for distance in distances)
    total, count = next(each_view), 1
    for kernels in each_view:
        total += kernels
        count += 1
    return total / count if count > 1 else total


def _exponentials(distance: np.ndarray, gammas: Sequence[float]) -> np.ndarray:
    exponents = np.multiply.outer(-np.asarray(gammas, distance.dtype), distance)
    return np.exp(np.maximum(exponents, -80, out=exponents), out=exponents)  # denormal numbers are slow

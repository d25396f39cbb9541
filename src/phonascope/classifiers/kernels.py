"""Radial kernels on z-scored features."""

from collections.abc import Iterable, Sequence

import numpy as np


def scaling(matrix: np.ndarray) -> np.ndarray:
    """Mean and standard deviation of each column's defined values, shape (2, width). A constant column gets 1."""
    mean, sd = matrix.mean(axis=0, dtype=float), None
    if np.isnan(mean).any():
        defined = np.ma.masked_invalid(matrix.astype(float))
        mean, sd = defined.mean(axis=0).filled(0), defined.std(axis=0).filled(0)
    if sd is None:
        centred = matrix - mean.astype(matrix.dtype)
        sd = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(matrix))
    return np.stack([mean, np.where(sd > 1e-6 * np.abs(mean), sd, 1)]).astype(matrix.dtype)


def z_scores(matrix: np.ndarray, scale: np.ndarray) -> np.ndarray:
    """Undefined values become the training mean."""
    scores = (matrix - scale[0]) / scale[1]
    scores[np.isnan(scores)] = 0
    return scores


def mean_squared_distances(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Squared Euclidean distances divided by the width, shape (rows, columns)."""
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

"""Radial kernels on z-scored features."""

from collections import Counter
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


def radial_kernels(distances: Iterable[np.ndarray], shares: Sequence[float], gammas: Sequence[float]) -> np.ndarray:
    """The weighted sum over views of exp(-gamma * distance), shape (gammas, rows, columns)."""
    total = None
    for distance, share in zip(distances, shares, strict=True):
        kernels = np.multiply.outer(-np.asarray(gammas, distance.dtype), distance)
        np.exp(np.maximum(kernels, -80, out=kernels), out=kernels)  # denormal numbers are slow
        kernels *= share
        total = kernels if total is None else np.add(total, kernels, out=total)
    assert total is not None
    return total


def view_shares(names: Sequence[str]) -> list[float]:
    """Each feature counts equally, however many layers it has."""
    features = [name.partition("/")[0] for name in names]
    layers = Counter(features)
    return [1 / (layers[feature] * len(layers)) for feature in features]

"""The vocal tract, by linear prediction that attends to the quasi-closed phase (Airaksinen et al., 2014)."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from phonascope.glottal.frames import TINY
from phonascope.glottal.prediction import levinson

WEIGHT_FLOOR = 1e-5
RIDGE = 1e-6  # relative to the mean of the diagonal; above the rounding of float32
BLOCK_VALUES = 2**16  # keeps a block of work in the processor's cache
BINS_PER_POLE = 56  # about 8 Hz apart at the default order
ROOT_GRID = np.linspace(0, 1, 257)


def closed_phase_weights(
    cycles: np.ndarray, *, samples: int, duration_quotient: float, position_quotient: float, ramp: float
) -> np.ndarray:
    """A trapezium in each cycle that leaves out the closures, and 0 outside the cycles: shape (samples,)."""
    periods = cycles[:, 1] - cycles[:, 0]
    cycle = np.repeat(np.arange(len(cycles)), periods)
    elapsed = np.arange(len(cycle)) - (np.cumsum(periods) - periods)[cycle]
    delay = np.rint(position_quotient * periods)
    end = np.minimum(delay + np.rint(duration_quotient * periods), periods)
    trapezium = np.minimum(elapsed - delay[cycle] + 1, end[cycle] - elapsed) / (ramp + 1)
    weights = np.zeros(samples, np.float32)
    weights[cycles[cycle, 0] + elapsed] = trapezium.clip(WEIGHT_FLOOR, 1)
    return weights


def weighted_prediction(frames: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The monic inverse filters, shape (frames, order + 1), with the least weighted squared error.

    `frames` is (frames, length) and is taken as zero outside; `weights` is (frames, length + order).
    """
    order = weights.shape[1] - frames.shape[1]
    padded = np.zeros((len(frames), frames.shape[1] + 2 * order), np.float32)
    padded[:, order:-order] = frames
    delayed = sliding_window_view(padded, weights.shape[1], axis=1)[:, ::-1]
    roots = np.sqrt(weights)[:, None]
    covariances = np.empty((len(frames), order + 1, order + 1), np.float32)
    for block in _blocks(len(frames), values_each=delayed[0].size):
        scaled = delayed[block] * roots[block]
        np.matmul(scaled, scaled.mT, out=covariances[block])
    diagonal = np.einsum("fii->fi", covariances)
    diagonal += RIDGE * diagonal.mean(axis=1, keepdims=True) + TINY
    predictors = np.linalg.solve(covariances[:, 1:, 1:], covariances[:, 1:, :1])[:, :, 0]
    return np.column_stack([np.ones(len(frames)), -predictors])


def minimum_phase(filters: np.ndarray) -> np.ndarray:
    """Reflect the roots outside the unit circle into it.

    That keeps the shape of the magnitude response, so a refit to the response does it without finding any root.
    """
    taps = filters.shape[1]
    cosines = _cosines(taps)
    products = np.einsum("fkj,fj->fk", sliding_window_view(np.pad(filters, ((0, 0), (0, taps - 1))), taps, 1), filters)
    products[:, 0] *= 0.5 + 1e-13  # lag 0 has no twin below zero; the excess keeps rounding from giving a zero
    autocorrelations = np.empty_like(filters)
    for block in _blocks(len(filters), values_each=cosines.shape[1]):
        autocorrelations[block] = np.reciprocal(products[block] @ cosines) @ cosines.T
    return levinson(autocorrelations)


def without_positive_real_roots(filters: np.ndarray) -> np.ndarray:
    """Divide out the roots between 0 and 1, which model the source's tilt and no formant. Zeros fill the rows up."""
    taps = filters.shape[1]
    grid_powers = np.vander(ROOT_GRID, taps).T
    values = filters @ grid_powers
    rows, cells = np.nonzero(np.diff(values < 0, axis=1))
    below, above = values[rows, cells], values[rows, cells + 1]
    roots = ROOT_GRID[cells] + ROOT_GRID[1] * below / (below - above)

    filters = filters.copy()
    turns = np.arange(len(rows)) - np.searchsorted(rows, rows)  # a row's first root, its second...
    for turn in range(turns.max(initial=-1) + 1):
        chosen, root = rows[turns == turn], roots[turns == turn]
        quotients = filters[chosen].T.copy()
        for tap in range(1, taps):
            quotients[tap] += root * quotients[tap - 1]
        quotients[taps - 1 - turn :] = 0
        filters[chosen] = quotients.T
    return filters


def _blocks(count: int, *, values_each: int) -> list[slice]:
    size = max(BLOCK_VALUES // values_each, 1)
    return [slice(start, start + size) for start in range(0, count, size)]


@lru_cache(maxsize=4)
def _cosines(taps: int) -> np.ndarray:
    """Shape (taps, bins), for bins that divide the band evenly."""
    bins = BINS_PER_POLE * taps
    return np.cos(np.outer(np.arange(taps), (np.arange(bins) + 0.5) * np.pi / bins))

"""The harmonics-to-noise ratio by forward cross-correlation (Boersma, 1993)."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from phonascope.glottal.frames import TINY, by_blocks, vertex
from phonascope.numerics.correlation import repetitions

LOWEST_PITCH = 75  # Hz; the window is one such period long
SHIFT_SECONDS = 0.01
SILENCE = 0.1  # of the highest amplitude
MOST_CORRELATION = 0.999999


def harmonicity(signal: np.ndarray, *, rate: int) -> float:
    """The mean in dB over the frames that are not silent; NaN if there are none."""
    window = rate // LOWEST_PITCH
    if len(signal) < 2 * window + 2:
        return np.nan
    frames = sliding_window_view(signal.astype(float), 2 * window + 2)[:: round(SHIFT_SECONDS * rate)]
    correlations, peaks = by_blocks(lambda block: _best_correlation(block, window), frames, count=2)
    loudness = peaks / (np.abs(signal - signal.mean()).max() + TINY)
    heard = correlations[correlations > np.maximum(2 - loudness / SILENCE, 0)].clip(max=MOST_CORRELATION)
    return float(np.mean(10 * np.log10(heard / (1 - heard)))) if len(heard) else np.nan


def _best_correlation(frames: np.ndarray, window: int) -> tuple[np.ndarray, np.ndarray]:
    frames = frames - frames.mean(axis=1, keepdims=True)
    correlations, _ = repetitions(frames[:, :window], frames, np.arange(window + 2))
    left, middle, right = correlations[:, 1:-2], correlations[:, 2:-1], correlations[:, 3:]
    rows, lags = np.nonzero((middle > left) & (middle >= right))
    best = np.zeros(len(frames))
    np.maximum.at(best, rows, vertex(left[rows, lags], middle[rows, lags], right[rows, lags])[1])
    return best, np.abs(frames[:, window // 2 : window // 2 + window]).max(axis=1)

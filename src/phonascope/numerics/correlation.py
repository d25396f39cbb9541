"""How well a stretch of sound repeats."""

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft


def repetitions(
    patterns: np.ndarray, sounds: np.ndarray, lags: np.ndarray, *, lengths: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The normalised correlation of each row's pattern with its sound from each lag on, and their ratio of energies.

    `lags` has the shape (lags,) or (rows, lags). Patterns that end in padding give their own `lengths`.
    """
    size = next_fast_len(sounds.shape[1], real=True)
    products = irfft(rfft(sounds, size) * rfft(patterns, size).conj(), size)
    running = np.cumsum(np.pad(sounds * sounds, ((0, 0), (1, 0))), axis=1)
    rows = np.arange(len(sounds))[:, None] if lags.ndim > 1 else slice(None)
    ends = lags + (patterns.shape[1] if lengths is None else lengths[:, None])
    theirs = (running[rows, ends] - running[rows, lags]).clip(1e-30)
    own = np.einsum("ij,ij->i", patterns, patterns)[:, None].clip(1e-30)
    return products[rows, lags] / np.sqrt(own * theirs), theirs / own

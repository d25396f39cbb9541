"""Short-time spectra at one resolution in time and frequency, whatever the sample rate."""

from functools import cache

import numpy as np

BIN_HZ = 50  # frames of 20 ms
BAND_HZ = 500  # of the long-term spectra that a study stores
BLOCK_FRAMES = 512
TINY = 1e-20


def frames_of(samples: np.ndarray, *, rate: int) -> np.ndarray:
    """Consecutive frames, of shape (frames, length). A view."""
    length = round(rate / BIN_HZ)
    return samples[: len(samples) // length * length].reshape(-1, length)


def mean_density(frames: np.ndarray, *, rate: int) -> np.ndarray:
    """The frames' mean power per Hz, in bins of `BIN_HZ` from 0 to the Nyquist frequency."""
    window = _window(frames.shape[1])
    total = np.zeros(frames.shape[1] // 2 + 1)
    for start in range(0, len(frames), BLOCK_FRAMES):
        block = frames[start : start + BLOCK_FRAMES]
        spectra = np.fft.rfft((block - block.mean(axis=1, keepdims=True)) * window)
        total += (spectra.real**2 + spectra.imag**2).sum(axis=0)
    return 2 * total / (len(frames) * rate * (window @ window))


def decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(power + TINY)


@cache
def _window(length: int) -> np.ndarray:
    """Its side lobes are low enough for a voice's harmonics not to leak into an empty band."""
    return np.kaiser(length, 12)

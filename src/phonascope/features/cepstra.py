"""Mel spectra and cepstra, for both papers."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Window = Literal["hann", "hamming"]
Statistic = Literal["mean", "sd", "skewness", "kurtosis"]

BLOCK_FRAMES = 512  # keeps a block of spectra in the processor's cache, and a long recording's out of memory
DELTA_REACH = 4
TAPER_SECONDS = 0.25


def padded_length(length: int) -> int:
    return 1 << (length - 1).bit_length()


def power_spectra(signal: np.ndarray, *, length: int, shift: int, window: Window) -> Iterator[np.ndarray]:
    """Blocks of shape (frames, bins) for centred frames, each padded to the next power of two."""
    from scipy.fft import rfft  # three times as fast as NumPy's in float32

    pedestal = 0.5 if window == "hann" else 0.54
    taper = (pedestal - (1 - pedestal) * np.cos(2 * np.pi * np.arange(length) / length)).astype(np.float32)
    frames = sliding_window_view(np.pad(signal, (length - length // 2, length // 2)), length)[::shift]
    for start in range(0, len(frames), BLOCK_FRAMES):
        spectra = rfft(frames[start : start + BLOCK_FRAMES] * taper, padded_length(length))
        yield spectra.real**2 + spectra.imag**2


def cepstra_with_deltas(log_mel: np.ndarray, coefficients: int) -> np.ndarray:
    """The first terms of the orthonormal DCT, their slopes and their curvatures: (frames, 3 * coefficients)."""
    cepstra = log_mel @ _cosines(log_mel.shape[1])[:, :coefficients]
    return np.hstack([cepstra, _derivative(cepstra, 1), _derivative(cepstra, 2)])


def moments(frames: np.ndarray, statistics: Sequence[Statistic], weights: np.ndarray | None = None) -> np.ndarray:
    """The statistics of each column over time, joined end to end."""
    shares = np.full(len(frames), 1 / len(frames)) if weights is None else weights / weights.sum()
    by_name = {"mean": shares @ frames}
    if set(statistics) != {"mean"}:
        centred = frames - by_name["mean"]
        by_name["sd"] = np.sqrt(shares @ (centred * centred))
        standard = centred / np.maximum(by_name["sd"], 1e-10)
        squared = standard * standard
        by_name |= {"skewness": shares @ (squared * standard), "kurtosis": shares @ (squared * squared) - 3}
    return np.concatenate([by_name[name] for name in statistics])


def edge_weights(count: int, *, shift_seconds: float) -> np.ndarray:
    """Weights that fade frames in and out. Without them, the mean of a delta depends on the edge frames alone."""
    from_edge = np.minimum(np.arange(count), np.arange(count)[::-1]) + 0.5
    return np.sin(np.pi / 2 * np.minimum(from_edge / min(TAPER_SECONDS / shift_seconds, count / 2), 1)) ** 4


@cache
def _cosines(size: int) -> np.ndarray:
    basis = np.sqrt(2 / size) * np.cos(np.pi / size * np.outer(np.arange(size) + 0.5, np.arange(size)))
    basis[:, 0] /= np.sqrt(2)
    return basis.astype(np.float32)


@cache
def _derivative_taps(order: int) -> np.ndarray:
    powers = np.vander(np.arange(-DELTA_REACH, DELTA_REACH + 1), order + 1)
    return (order * np.linalg.pinv(powers)[0]).astype(np.float32)


def _derivative(frames: np.ndarray, order: int) -> np.ndarray:
    """The first or second derivative of a polynomial of that order through nine frames (Savitzky-Golay)."""
    taps = _derivative_taps(order)
    inner = len(frames) - len(taps) + 1
    if inner < 1:
        return np.zeros_like(frames)
    slopes = np.einsum("tck,k->tc", sliding_window_view(frames, len(taps), axis=0), taps)
    return slopes[(np.arange(len(frames)) - DELTA_REACH).clip(0, inner - 1)]

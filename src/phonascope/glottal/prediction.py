"""Plain linear prediction, for many frames at once."""

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq

from phonascope.glottal.frames import TINY, cut, hann, high_pass_gain, match_energy, overlap_add, power

RESIDUAL_SHIFT_SECONDS = 0.0125  # half a frame
STOP_BAND = 1e-6  # the power that the high-pass of `residual` lets through
NOISE_FLOOR = 1e-6  # relative to a frame's power; above the rounding of a float32 FFT


def default_order(rate: int) -> int:
    """Two poles for each kHz of bandwidth, and two to spare."""
    return round(rate / 1000) + 2


def levinson(autocorrelations: np.ndarray) -> np.ndarray:
    """The monic inverse filters for rows of autocorrelations. Both have the shape (frames, order + 1)."""
    lags = np.array(autocorrelations.T, np.float64, order="C")
    filters = np.zeros_like(lags)
    filters[0] = 1
    error = lags[0] + TINY
    for step in range(1, len(lags)):
        reflection = np.einsum("kf,kf->f", filters[:step], lags[step:0:-1]) / error
        filters[1 : step + 1] -= reflection * filters[step - 1 :: -1]
        error *= 1 - reflection * reflection
    return filters.T


def residual(signal: np.ndarray, *, rate: int, fit_above_hz: float = 0) -> np.ndarray:
    """The error of linear prediction, at the signal's own level. The predictor hears only above `fit_above_hz`."""
    order, shift = default_order(rate), round(RESIDUAL_SHIFT_SECONDS * rate)
    length = 2 * shift
    size = next_fast_len(length + order, real=True)
    frames = cut(signal, length=length, shift=shift) * hann(length)
    spectra = rfft(frames, size)
    heard = power(spectra)
    if fit_above_hz:
        heard *= high_pass_gain(rfftfreq(size, 1 / rate), fit_above_hz) ** 2 + STOP_BAND
    autocorrelations = irfft(heard, size)[:, : order + 1]
    autocorrelations[:, 0] *= 1 + NOISE_FLOOR
    errors = irfft(spectra * rfft(levinson(autocorrelations).astype(np.float32), size), size)[:, :length]
    return overlap_add(match_energy(errors, frames), shift=shift, samples=len(signal))

"""The fundamental frequency and voicing, from the window-corrected autocorrelation (after Boersma, 1993)."""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq

from phonascope.glottal.frames import TINY, cut, energy, hann, power, vertex

SHIFT_SECONDS = 0.01
WINDOW_PERIODS = 3  # of the lowest pitch
LAG_RATE = 8000  # Hz; lags need be no finer, as only the lowest harmonics are heard
BAND_HZ = 700  # above this, breath outweighs the harmonics of a disordered voice
VOICED_CORRELATION = 0.3
SILENCE_DB = 35
OCTAVE_COST = 0.04  # a periodic signal correlates at every multiple of its period: prefer the first
STRAY_COST = 0.35  # for each octave away from the neighbouring frames
NEIGHBOURS = 15  # frames on each side
LARGEST_STEP = 0.25  # octaves between frames of one voiced stretch
SHORTEST_STRETCH = 5  # frames; noise correlates by chance, but not for so long


class Pitch(NamedTuple):
    """One value every 10 ms."""

    times: np.ndarray  # of the frames' centres, in seconds
    f0: np.ndarray  # Hz; NaN where unvoiced
    sounding: np.ndarray  # False in silence


def track_pitch(signal: np.ndarray, *, rate: int, f0_range: tuple[float, float]) -> Pitch:
    """Follow the pitch of a signal that has no offset or rumble."""
    length, shift = round(WINDOW_PERIODS * rate / f0_range[0]), round(SHIFT_SECONDS * rate)
    frames = cut(signal, length=length, shift=shift) * hann(length)
    level = energy(frames[:, length // 3 : -length // 3])
    sounding = level > level.max() * 10 ** (-SILENCE_DB / 10)
    octaves, heights = _candidates(frames, rate=rate, f0_range=f0_range)

    rows = np.arange(len(frames))
    merit = heights + OCTAVE_COST * octaves
    best = merit.argmax(axis=1)
    periodic = sounding & (heights[rows, best] > VOICED_CORRELATION)
    usual = _running_median(np.where(periodic, octaves[rows, best], np.nan))
    best = (merit - STRAY_COST * np.nan_to_num(np.abs(octaves - usual[:, None]))).argmax(axis=1)

    track = np.where(sounding & (heights[rows, best] > VOICED_CORRELATION), octaves[rows, best], np.nan)
    stretch = np.cumsum(~(np.abs(np.diff(track, prepend=np.nan)) < LARGEST_STEP))
    track[np.bincount(stretch)[stretch] < SHORTEST_STRETCH] = np.nan
    return Pitch(rows * shift / rate, 2**track, sounding)


def _candidates(frames: np.ndarray, *, rate: int, f0_range: tuple[float, float]) -> tuple[np.ndarray, np.ndarray]:
    """log2(f0) and the correlation at each lag, both (frames, lags). The correlation is -inf except at its peaks."""
    length = frames.shape[1]
    size = next_fast_len(length + length // WINDOW_PERIODS + rate // 1000, real=True)
    lag_size = next_fast_len(round(size * LAG_RATE / rate), real=True)
    lag_rate = rate * lag_size / size
    lags = np.arange(int(lag_rate / f0_range[1]) - 1, math.ceil(lag_rate / f0_range[0]) + 2)

    spectra = power(rfft(np.vstack([hann(length), frames]), size)[:, : lag_size // 2 + 1])
    low_pass = 1 / (1 + (rfftfreq(size, 1 / rate)[: spectra.shape[1]] / BAND_HZ).astype(np.float32) ** 4)
    # Magnitudes, not powers, or the ringing of a whisper's first formant would pass for a pitch. Row 0 is the window.
    spectra[1:] = np.sqrt(spectra[1:]) * low_pass
    correlations = irfft(spectra, lag_size)
    correlations = correlations[:, lags] / (correlations[:, :1] + TINY)
    correlations = correlations[1:] / correlations[0]

    left, middle, right = correlations[:, :-2], correlations[:, 1:-1], correlations[:, 2:]
    offsets, heights = vertex(left, middle, right)
    heights = np.where((middle > left) & (middle >= right), heights.clip(max=1), -np.inf)
    return np.log2(lag_rate / (lags[1:-1].astype(np.float32) + offsets)), heights


def _running_median(values: np.ndarray) -> np.ndarray:
    """Of the values that are not NaN; the upper one of a middle pair."""
    windows = np.sort(sliding_window_view(np.pad(values, NEIGHBOURS, constant_values=np.nan), 2 * NEIGHBOURS + 1))
    return windows[np.arange(len(values)), np.isfinite(windows).sum(axis=1) // 2]

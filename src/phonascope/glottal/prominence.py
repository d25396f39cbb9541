"""Cepstral peak prominence (Hillenbrand et al., 1994), which needs no pitch and so exists for an aphonic voice too."""

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft

from phonascope.glottal.frames import TINY, by_blocks, hann, power, stretches

FRAME_SECONDS = 0.05
BAND_HZ = 5000
PEAK_HZ = 60, 500
TREND_FROM_SECONDS = 0.001
RANGE = 1e-10  # of a frame's power spectrum


def cepstral_peak_prominence(signal: np.ndarray, times: np.ndarray, *, rate: int) -> np.ndarray:
    """In dB, for the frames centred on `times` in seconds: the peak's height above the cepstrum's straight trend."""
    length = round(FRAME_SECONDS * rate)
    size = next_fast_len(length, real=True)
    bins = min(round(BAND_HZ * size / rate), size // 2)
    points = next_fast_len(4 * bins, real=True)  # twice as fine as needed, or a sharp peak falls between two points
    quefrencies = np.arange(points // 2) * size / (rate * points)
    first, shortest, longest = np.searchsorted(quefrencies, [TREND_FROM_SECONDS, 1 / PEAK_HZ[1], 1 / PEAK_HZ[0]])
    centred = quefrencies - quefrencies[first:].mean()

    def prominence(starts: np.ndarray) -> tuple[np.ndarray]:
        spectra = power(rfft(stretches(signal, starts, length) * hann(length), size)[:, :bins])
        levels = np.log(spectra + RANGE * spectra.max(axis=1, keepdims=True) + TINY)
        cepstra = irfft(levels - levels.mean(axis=1, keepdims=True), points)[:, : points // 2]
        cepstra = 10 * np.log10(cepstra * cepstra + TINY)
        slopes = cepstra[:, first:] @ centred[first:] / (centred[first:] @ centred[first:])
        peaks = shortest + cepstra[:, shortest:longest].argmax(axis=1)
        return (cepstra[np.arange(len(peaks)), peaks] - cepstra[:, first:].mean(axis=1) - slopes * centred[peaks],)

    return by_blocks(prominence, np.rint(times * rate).astype(int) - length // 2, count=1)[0]

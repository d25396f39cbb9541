"""The shape of each glottal pulse."""

import numpy as np
from scipy.fft import next_fast_len, rfft

from phonascope.glottal.frames import TINY, by_blocks, power, stretches

HARMONICS_HZ = 5000  # HRF counts the harmonics below this
SPECTRUM_PERIODS = 3


def pulse_shapes(derivative: np.ndarray, cycles: np.ndarray, *, rate: int) -> dict[str, np.ndarray]:
    """`naq`, `qoq`, `h1h2_db` and `hrf_db` of each of the `cycles` of a flow derivative, as `qcp` gives them."""
    naq, qoq = by_blocks(lambda block: _quotients(derivative, block), cycles, count=2)
    h1h2, hrf = by_blocks(lambda block: _harmonic_ratios(derivative, block, rate=rate), cycles, count=2)
    return {"naq": naq, "qoq": qoq, "h1h2_db": h1h2, "hrf_db": hrf}


def _quotients(derivative: np.ndarray, cycles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The normalised amplitude quotient (Alku et al., 2002) and the quasi-open quotient."""
    periods = cycles[:, 1] - cycles[:, 0]
    inside = np.arange(periods.max()) < periods[:, None]
    slopes = stretches(derivative, cycles[:, 0], periods.max()) * inside
    # Integrated afresh, as the leak in `qcp`'s flow tilts the closed phase; without its mean, a cycle ends as it began.
    flow = np.cumsum((slopes - (slopes.sum(axis=1) / periods)[:, None]) * inside, axis=1)
    low, high = flow.min(axis=1), flow.max(axis=1)
    open_samples = ((flow > (low + high)[:, None] / 2) & inside).sum(axis=1)
    closing = stretches(derivative, cycles[:, 0] + periods // 4, periods.max()) * inside
    return (high - low) / (np.maximum(-closing.min(axis=1), TINY) * periods), open_samples / periods


def _harmonic_ratios(derivative: np.ndarray, cycles: np.ndarray, *, rate: int) -> tuple[np.ndarray, np.ndarray]:
    """H1-H2 of the derivative and the harmonic richness factor of the flow, in dB, over three periods."""
    periods = cycles[:, 1] - cycles[:, 0]
    length = SPECTRUM_PERIODS * periods.max()
    position = (np.arange(length, dtype=np.float32) + 0.5) / (SPECTRUM_PERIODS * periods[:, None]).astype(np.float32)
    hamming = (0.54 - 0.46 * np.cos(2 * np.pi * position)) * (position < 1)
    size = next_fast_len(3 * length, real=True)
    spectra = power(rfft(stretches(derivative, cycles[:, 0] - periods, length) * hamming, size))

    # A harmonic is the highest bin within a quarter of f0 of its place.
    top = min(HARMONICS_HZ / rate, 0.45)
    numbers = np.arange(1, max(int(top * periods.max()), 2) + 1)
    edges = np.rint((numbers[:, None] + [-0.25, 0.25]).ravel() * size / periods[:, None]).astype(int)
    edges = edges.clip(max=spectra.shape[1] - 1) + spectra.shape[1] * np.arange(len(cycles))[:, None]
    amplitudes = np.sqrt(np.maximum.reduceat(spectra.ravel(), edges.ravel())[::2].reshape(len(cycles), -1) + TINY)
    overtones = (amplitudes / numbers * (numbers <= np.maximum(top * periods, 2)[:, None]))[:, 1:].sum(axis=1)
    return 20 * np.log10(amplitudes[:, 0] / amplitudes[:, 1]), 20 * np.log10(overtones / amplitudes[:, 0])

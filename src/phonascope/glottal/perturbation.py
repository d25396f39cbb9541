"""How much each cycle differs from the next, by matching their waveforms."""

import numpy as np

from phonascope.glottal.frames import by_blocks, stretches, vertex
from phonascope.glottal.pitch import Pitch
from phonascope.numerics.correlation import repetitions

LEAD_PERIODS = 0.25  # a cycle is cut this early, where the tract has rung out
LAG_PERIODS = 0.2  # on each side of the tracked period
CORRELATION_RANGE = 0.01, 0.99999  # -20 to 50 dB


def perturbation(signal: np.ndarray, cycles: np.ndarray, pitch: Pitch, *, rate: int) -> dict[str, float]:
    """Jitter, shimmer and the harmonics-to-noise ratio, as means over the cycles; NaN without enough of them."""
    cycles = cycles[:-1][cycles[1:, 0] == cycles[:-1, 1]]  # the last of a voiced stretch has nothing to match
    voiced = np.isfinite(pitch.f0)
    tracked = rate / np.interp(cycles[:, 0], pitch.times[voiced] * rate, pitch.f0[voiced]) if len(cycles) else []
    rows = np.column_stack([cycles[:, 0], np.rint(tracked)]).astype(int)
    periods, growths, correlations = by_blocks(lambda block: _match_next(signal, *block.T), rows, count=3)

    joined = cycles[1:, 0] == cycles[:-1, 1]
    lengthening = np.diff(np.log(periods))
    correlations = correlations.clip(*CORRELATION_RANGE)
    # A value's distance from the mean of three is a third of the second difference, which a glide leaves at zero.
    return {
        "jitter_percent": 100 * mean(np.abs(lengthening[joined])),
        "jitter_rap_percent": 100 * mean(np.abs(np.diff(lengthening)[joined[1:] & joined[:-1]])) / 3,
        "shimmer_percent": 100 * mean(np.abs(growths)),
        "shimmer_apq3_percent": 100 * mean(np.abs(np.diff(growths)[joined])) / 3,
        "hnr_db": mean(10 * np.log10(correlations / (1 - correlations))),
    }


def mean(values: np.ndarray) -> float:
    """NaN for no values, without NumPy's warning."""
    return float(values.mean()) if len(values) else np.nan


def _match_next(signal: np.ndarray, closures: np.ndarray, periods: np.ndarray) -> tuple[np.ndarray, ...]:
    """The lag at which each cycle best repeats, the log of the amplitudes' ratio there, and the correlation."""
    rows, longest = np.arange(len(closures))[:, None], periods.max()
    reaches = np.ceil(LAG_PERIODS * periods).astype(int)
    length = 2 * longest + reaches.max() + 2
    sound = stretches(signal, closures - (LEAD_PERIODS * periods).astype(int), length).astype(np.float64)
    inside = np.arange(longest) < periods[:, None]
    sound -= (sound[:, :longest] * inside).sum(axis=1, keepdims=True) / periods[:, None]

    offsets = np.arange(-reaches.max() - 1, reaches.max() + 2)
    lags = (periods[:, None] + offsets).clip(0)
    correlations, gains = repetitions(sound[:, :longest] * inside, sound, lags, lengths=periods)

    best = np.where(np.abs(offsets) <= reaches[:, None], correlations, -np.inf).argmax(axis=1)[:, None]
    fraction, height = vertex(*correlations[rows, best + np.arange(-1, 2)].T)
    return lags[rows, best][:, 0] + fraction, np.log(gains[rows, best])[:, 0] / 2, height

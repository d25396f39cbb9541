"""Jitter and shimmer, from points that follow the waveform from one period to the next."""

import numpy as np

from phonascope.glottal.frames import TINY, stretches
from phonascope.glottal.perturbation import mean
from phonascope.glottal.pitch import SHIFT_SECONDS, Pitch

SEARCH = 0.8, 1.25  # periods
LEAST_CORRELATION = 0.3
PERIOD_RATIO, AMPLITUDE_RATIO = 1.3, 1.6  # neighbours that differ by more do not count
LONGEST_PERIOD = 0.02  # seconds
AMPLITUDE_REACH = 0.2  # of the period on each side of a point


def mark_periods(signal: np.ndarray, pitch: Pitch, *, rate: int) -> np.ndarray:
    """Positions in samples. Each voiced stretch is marked from the extreme at its middle outwards."""
    sound, voiced = signal.astype(float), np.flatnonzero(np.isfinite(pitch.f0))
    running = np.pad(sound, (1, 0))
    np.cumsum(np.square(running, out=running), out=running)  # in place, since a recording may be long
    step, points = SHIFT_SECONDS * rate, []
    for frames in np.split(voiced, np.flatnonzero(np.diff(voiced) > 1) + 1) if len(voiced) else []:
        periods = (rate / pitch.f0[frames]).tolist()
        start, stop = max((frames[0] - 0.5) * step, 0), min((frames[-1] + 0.5) * step, len(sound))
        first = max(int((start + stop - periods[len(periods) // 2]) / 2), 0)
        points.append(middle := float(first + np.abs(sound[first : first + int(periods[len(periods) // 2])]).argmax()))
        for direction in (-1, 1):
            point = middle
            while start <= point < stop:
                period = periods[min(int((point - start) / step), len(periods) - 1)]
                lag, correlation = _next_period(sound, running, round(point), period * direction)
                point += lag
                if correlation > LEAST_CORRELATION and start <= point < stop:
                    points.append(point)
    return np.sort(points)


def jitter_and_shimmer(signal: np.ndarray, points: np.ndarray, *, rate: int) -> dict[str, float]:
    """Local ones, and those against the mean of three, in percent; NaN without enough periods."""
    periods = np.diff(points)
    periods[periods > LONGEST_PERIOD * rate] = np.nan
    before, after = periods[:-1], periods[1:]
    regular = _alike(before, after, PERIOD_RATIO)
    amplitudes = np.full(len(regular), np.nan)
    if regular.any():
        amplitudes[regular] = _amplitudes(signal, points[1:-1][regular], before[regular], after[regular])
    jitter, rap = _perturbation(periods, PERIOD_RATIO)
    shimmer, apq3 = _perturbation(amplitudes, AMPLITUDE_RATIO)
    return {
        "jitter_percent": jitter,
        "jitter_rap_percent": rap,
        "shimmer_percent": shimmer,
        "shimmer_apq3_percent": apq3,
    }


def _next_period(sound: np.ndarray, running: np.ndarray, point: int, period: float) -> tuple[float, float]:
    """The lag, near the signed `period`, at which the period around `point` repeats best, and the correlation."""
    half = round(abs(period) / 2)
    low, high = sorted(round(period * share) for share in SEARCH)
    first, last = point + low - half, point + high + half + 1
    if min(first, point - half) < 0 or max(last, point + half + 1) > len(sound):
        return period, 0
    own = sound[point - half : point + half + 1]
    energies = running[first + len(own) : last + 1] - running[first : last + 1 - len(own)]
    correlations = np.correlate(sound[first:last], own) / np.sqrt(energies.clip(TINY) * (own @ own + TINY))
    best = int(correlations[1:-1].argmax()) + 1
    left, middle, right = correlations[best - 1 : best + 2].tolist()
    if middle <= max(left, right):
        return period, 0
    return low + best + (right - left) / (2 * (2 * middle - left - right)), middle


def _amplitudes(signal: np.ndarray, points: np.ndarray, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The root mean square under a raised cosine around each point."""
    reach = int(AMPLITUDE_REACH * max(before.max(), after.max())) + 1
    starts = points.astype(int) - reach
    distances = starts[:, None] + np.arange(2 * reach + 2) - points[:, None]
    phases = distances / (AMPLITUDE_REACH * np.where(distances < 0, before[:, None], after[:, None]))
    window = np.square(1 + np.cos(np.pi * phases.clip(-1, 1)))
    return np.sqrt((window * np.square(stretches(signal, starts, 2 * reach + 2))).sum(axis=1) / window.sum(axis=1))


def _alike(one: np.ndarray, other: np.ndarray, ratio: float) -> np.ndarray:
    return np.maximum(one, other) < ratio * np.minimum(one, other)


def _perturbation(values: np.ndarray, ratio: float) -> tuple[float, float]:
    alike = _alike(values[:-1], values[1:], ratio)
    steps, usual = np.diff(values), mean(values[np.isfinite(values)])
    return 100 * mean(np.abs(steps[alike])) / usual, 100 * mean(
        np.abs(np.diff(steps))[alike[:-1] & alike[1:]]
    ) / 3 / usual

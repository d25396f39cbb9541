"""Vowels whose glottal source is known: Liljencrants-Fant (LF) pulses through an all-pole vocal tract."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

PULSE_POINTS = 2048
SOURCE_RATE = 48000  # pulses are drawn at least this finely, then band-limited
BANDWIDTHS = (60, 100, 120, 175, 250, 300, 350, 400)  # Hz; higher formants repeat the last


class Phonation(NamedTuple):
    """The shape of an LF pulse."""

    ra: float  # duration of the return phase, in periods
    rg: float  # half a period over the opening time
    rk: float  # closing time over opening time

    @property
    def closure(self) -> float:
        """The instant of closure, in periods after the glottis opens."""
        return (1 + self.rk) / (2 * self.rg)


class Vowel(NamedTuple):
    """A sound and the truth about its source."""

    signal: np.ndarray
    derivative: np.ndarray  # of the glottal flow, without the aspiration
    closures: np.ndarray  # in samples, with fractions


# The phonation types and formants of OPENGLOT's first repository (Alku et al., 2019).
PHONATIONS = {
    "normal": Phonation(0.01, 1.17, 0.34),
    "breathy": Phonation(0.025, 0.88, 0.41),
    "whispery": Phonation(0.07, 0.94, 0.32),
    "creaky": Phonation(0.008, 1.13, 0.20),
}
FORMANTS = {
    "a": (730, 1090, 2440, 3500),
    "e": (530, 1840, 2480, 3500),
    "i": (390, 1990, 2550, 3500),
    "o": (570, 840, 2410, 3500),
    "u": (440, 1020, 2240, 3500),
    "ae": (660, 1720, 2410, 3500),
}


def vowel(
    *,
    rate: int,
    seconds: float,
    f0: float,
    phonation: Phonation = PHONATIONS["normal"],
    formants: Sequence[float] = FORMANTS["a"],
    jitter: float = 0,
    shimmer: float = 0,
    aspiration: float = 0,
    seed: int = 0,
) -> Vowel:
    """A sustained vowel.

    `jitter` and `shimmer` are the expected local values as fractions: the mean difference between neighbouring periods
    or amplitudes, over their mean. `aspiration` is the RMS of white noise at the glottis, relative to the pulses' RMS.
    """
    rng = np.random.default_rng(seed)
    length = round(seconds * rate)
    padded = 2048 * math.ceil((length + 0.05 * rate) / 2048)  # room for the tract to ring out, and a quick FFT
    oversampling = math.ceil(SOURCE_RATE / rate)

    periods, amplitudes = np.exp(
        rng.standard_normal((2, int(1.5 * seconds * f0) + 4)) * [[jitter], [shimmer]] * math.sqrt(math.pi) / 2
    )
    closures = (np.cumsum(periods) - periods[0] - 1 + phonation.closure) * rate / f0
    phase = np.interp(np.arange(length * oversampling) / oversampling, closures, np.arange(len(closures)))
    phase += phonation.closure
    cycle = phase.astype(int)
    pulses = amplitudes[cycle] * np.interp(phase - cycle, np.arange(PULSE_POINTS) / PULSE_POINTS, lf_pulse(phonation))

    source = np.fft.rfft(pulses, padded * oversampling)[: padded // 2 + 1] / oversampling
    derivative = np.fft.irfft(source)[:length]
    if aspiration:
        source = source + np.fft.rfft(aspiration * derivative.std() * rng.standard_normal(length), padded)
    signal = np.fft.irfft(source / _inverse_tract(formants, rate=rate, size=padded))[:length]
    return Vowel(signal, derivative, closures[(closures >= 0) & (closures < length)])


def lf_pulse(phonation: Phonation) -> np.ndarray:
    """One period of the flow derivative, from the opening: shape (PULSE_POINTS,), -1 at closure, and summing to 0."""
    time = np.arange(PULSE_POINTS) / PULSE_POINTS
    closure, ra = phonation.closure, phonation.ra
    decay = 1 / ra
    for _ in range(30):
        decay = -math.expm1(-decay * (1 - closure)) / ra
    returning = (math.exp(-decay * (1 - closure)) - np.exp(-decay * (time[time > closure] - closure))) / (decay * ra)

    # Bisect for the growth at which the open phase lets in as much air as the return phase takes back.
    omega, needed = 2 * math.pi * phonation.rg, -returning.sum() / PULSE_POINTS
    sine, cosine = math.sin(omega * closure), math.cos(omega * closure)
    low, high = -10.0, 30.0
    for _ in range(40):
        growth = (low + high) / 2
        area = (omega * (cosine - math.exp(-growth * closure)) / sine - growth) / (growth**2 + omega**2)
        low, high = (growth, high) if area > needed else (low, growth)
    opening = time[time <= closure]
    return np.concatenate([-np.exp(growth * (opening - closure)) * np.sin(omega * opening) / sine, returning])


def _inverse_tract(formants: Sequence[float], *, rate: int, size: int) -> np.ndarray:
    """The reciprocal of a cascade of resonators' response, with unit gain at 0 Hz: shape (size // 2 + 1,)."""
    spacing = formants[-1] / (len(formants) - 0.5)  # a uniform tube's resonances fill the band above the given ones
    higher = np.arange(formants[-1] + spacing, rate / 2, spacing)
    delay = _unit_delay(size)
    response = np.ones_like(delay)
    for index, formant in enumerate(f for f in (*formants, *higher) if f < rate / 2):
        radius = math.exp(-math.pi * BANDWIDTHS[min(index, len(BANDWIDTHS) - 1)] / rate)
        first, second = -2 * radius * math.cos(2 * math.pi * formant / rate), radius**2
        response *= 1 + delay * (first + second * delay)
    return response / response[0]


@lru_cache(maxsize=4)
def _unit_delay(size: int) -> np.ndarray:
    return np.exp(-2j * np.pi * np.fft.rfftfreq(size))

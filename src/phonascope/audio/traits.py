"""Traits of a sound that tell a vowel, a sentence, a machine and plain noise apart, in any room.

None asks for a regular or a clear voice, so an aphonic one has the traits of its task. They use the band up to 4 kHz.
"""

from typing import NamedTuple

import numpy as np
import soxr
from numpy.lib.stride_tricks import sliding_window_view

from phonascope.glottal.pitch import Pitch
from phonascope.numerics.correlation import repetitions

RATE = 8000
LONGEST_SECONDS = 10
FRAME, BANDS = 512, 14  # 64 ms; bands of 250 Hz, each of which holds a harmonic or more
SPEECH_CHANGE_DB = 2.9  # parts running speech from a sustained sound
LOUD_DB = 15  # below the usual loud frame
VIBRATO_HZ = np.arange(3.5, 8, 0.1)
NOTE_FRAMES = 8  # of a pitch track: shorter than any note of a tune
FEWEST_VOICED = 30  # frames


class Traits(NamedTuple):
    change: float  # dB by which the spectrum's shape moves: high in speech and melodies, low in a sustained vowel
    relief: float  # dB by which the spectrum departs from a smooth slope: low in noise, which has no formants
    held_pitch: float  # from 0 to 1: how exactly the waveform repeats after 0.06 s, as a note's does and speech's not
    fixed_pitch: float  # the same after 0.4 s, as only a machine's does
    wander: float  # cents by which the pitch strays from a note's, which a voice cannot hold exactly; NaN without one

    @property
    def sustained(self) -> bool:
        return self.change < SPEECH_CHANGE_DB


def traits(voice: np.ndarray, rate: int, pitch: Pitch) -> Traits:
    signal = _narrow(voice, rate)
    loud = _loud_bands(signal)
    usual, place = 10 * np.log10(loud.mean(axis=0) + 1e-30), np.log(np.arange(1, BANDS + 1))
    return Traits(
        change=_change(loud),
        relief=float((usual - np.polyval(np.polyfit(place, usual, 2), place)).std()),
        held_pitch=_repetition(signal, after=0.06, over=0.06),
        fixed_pitch=_repetition(signal, after=0.4, over=0.3),
        wander=_wander(pitch),
    )


def is_sustained(voice: np.ndarray, rate: int) -> bool:
    return _change(_loud_bands(_narrow(voice, rate))) < SPEECH_CHANGE_DB


def _narrow(voice: np.ndarray, rate: int) -> np.ndarray:
    signal = soxr.resample(voice[: LONGEST_SECONDS * rate], rate, RATE, "MQ").astype(float)
    return np.diff(np.pad(signal, (0, max(2 * FRAME - len(signal), 0))))


def _loud_bands(signal: np.ndarray) -> np.ndarray:
    """The power of the loud frames, shape (frames, BANDS)."""
    spectra = np.abs(np.fft.rfft(sliding_window_view(signal, FRAME)[:: FRAME // 2] * np.hanning(FRAME))) ** 2
    bands = spectra[:, 8 : 8 + 16 * BANDS].reshape(-1, BANDS, 16).sum(axis=2)
    total = bands.sum(axis=1)
    return bands[total >= np.quantile(total, 0.9) * 10 ** (-LOUD_DB / 10)]


def _change(bands: np.ndarray) -> float:
    # Bands far below the strongest are the room's, so they are levelled off.
    shapes = 10 * np.log10(bands / (bands.sum(axis=1, keepdims=True) + 1e-30) + 0.003)
    return float(shapes.std(axis=0).mean())


def _wander(pitch: Pitch) -> float:
    """From the pitch of a moment before, or from one pitch with a regular vibrato, whichever fits better."""
    cents = 1200 * np.log2(pitch.f0.astype(float))
    steps = np.abs(cents[NOTE_FRAMES:] - cents[:-NOTE_FRAMES])
    if np.isfinite(steps).sum() < FEWEST_VOICED:
        return np.nan
    voiced = np.isfinite(cents)
    offsets = (cents[voiced] - np.median(cents[voiced]) + 600) % 1200 - 600  # the tracker may slip by an octave
    phases = 2 * np.pi * np.outer(VIBRATO_HZ, pitch.times[voiced])
    waves = np.stack([np.ones_like(phases), np.sin(phases), np.cos(phases)], axis=1)
    amounts = np.linalg.solve(waves @ waves.mT, waves @ offsets[:, None])
    from_vibrato = np.median(np.abs(offsets - (amounts * waves).sum(axis=1)), axis=1).min()
    return float(min(from_vibrato, np.nanmedian(steps)))


def _repetition(signal: np.ndarray, *, after: float, over: float) -> float:
    """The median over stretches of the best correlation with a later one. 0 if the signal is too short to tell."""
    lag, length, search = round(after * RATE), round(over * RATE), RATE // 40
    if len(signal) < lag + length + search:
        return 0
    whole = sliding_window_view(signal, lag + length + search)[::length]
    correlations, _ = repetitions(whole[:, :length], whole[:, lag:], np.arange(search))
    return float(np.median(correlations.max(axis=1)))

"""Glottal closure instants.

As in SEDREAMS (Drugman and Dutoit, 2009), the fundamental says roughly where in each cycle to look, and the largest
residual there is the closure. The fundamental is taken along the pitch track, not by one fixed low-pass, so that the
intonation of a sentence is followed.
"""

import numpy as np

from phonascope.glottal.frames import TINY
from phonascope.glottal.pitch import Pitch
from phonascope.glottal.prediction import residual

SEARCH_PERIODS = 0.2  # on each side of the expected instant
CONTEXT_CYCLES = 41  # over which the closure keeps its place in the cycle
PERIOD_RANGE = 0.6, 1.5  # of a cycle, relative to the tracked period


def find_cycles(signal: np.ndarray, pitch: Pitch, *, rate: int) -> np.ndarray:
    """The closures that begin and end each voiced cycle, as sample indices: shape (cycles, 2).

    `signal` has the right polarity and no rumble.
    """
    voiced = np.isfinite(pitch.f0)
    if not voiced.any():
        return np.empty((0, 2), int)
    samples, centres = np.arange(len(signal)), pitch.times * rate
    step = np.interp(samples, centres[voiced], pitch.f0[voiced] / rate)
    in_voice = np.interp(samples, centres, voiced) >= 0.5
    spikes = residual(signal, rate=rate)

    # Phases count cycles. The first runs at the tracked pitch, the second is locked to the signal's fundamental, and
    # the third is whole where the residual's spikes gather.
    phase = _lock(np.cumsum(step), signal, span=3)
    phase = _lock(phase, spikes * spikes * spikes.clip(0) * in_voice, span=CONTEXT_CYCLES)
    expected = np.searchsorted(phase, np.arange(np.ceil(phase[0]), phase[-1]))

    reach = SEARCH_PERIODS / step[expected]
    offsets = np.arange(-int(reach.max(initial=0)), int(reach.max(initial=0)) + 1)
    nearby = (expected[:, None] + offsets).clip(0, len(signal) - 1)
    strongest = np.where(np.abs(offsets) <= reach[:, None], spikes[nearby], -np.inf).argmax(axis=1)
    closures = nearby[np.arange(len(nearby)), strongest]

    cycles = np.column_stack([closures[:-1], closures[1:]])
    periods = np.diff(closures) * step[closures[:-1]]
    return cycles[in_voice[cycles].all(axis=1) & (periods > PERIOD_RANGE[0]) & (periods < PERIOD_RANGE[1])]


def _lock(phase: np.ndarray, signal: np.ndarray, *, span: int) -> np.ndarray:
    """Shift a rising `phase` so that it is whole at the crests of the fundamental of `signal` over `span` cycles."""
    cycle = np.floor(phase)
    angle = (2 * np.pi * (phase - cycle)).astype(np.float32)
    starts = np.flatnonzero(np.diff(cycle, prepend=-np.inf))
    # A sum over one whole cycle cancels every other harmonic.
    crests = np.add.reduceat(signal * np.cos(angle), starts) + 1j * np.add.reduceat(signal * np.sin(angle), starts)
    crests /= np.add.reduceat(np.abs(signal), starts) + TINY  # or one click would outweigh many cycles
    crests = np.convolve(crests, np.hanning(span + 2)[1:-1])[span // 2 :][: len(starts)]
    return phase - np.interp(phase, cycle[starts] + 0.5, np.unwrap(np.angle(crests)) / (2 * np.pi))

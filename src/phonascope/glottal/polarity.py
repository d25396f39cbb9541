"""Whether a recording is upside down, by the skewness of two residuals (RESKEW; Drugman, 2013)."""

import numpy as np

from phonascope.glottal.frames import TINY, cut, energy
from phonascope.glottal.prediction import residual

SOURCE_BAND_HZ = 490  # a predictor that is deaf below this leaves the glottal pulse in its residual
FRAME_SECONDS = 0.04


def find_polarity(signal: np.ndarray, spikes: np.ndarray, *, rate: int) -> int:
    """1 if the flow derivative of `signal` has its sharp peaks downwards, as a glottis makes them, else -1.

    `spikes` is the plain `residual` of the signal.
    """
    length = round(FRAME_SECONDS * rate)
    pulses = residual(signal, rate=rate, fit_above_hz=SOURCE_BAND_HZ)
    speech, spikes, pulses = (cut(waveform, length=length, shift=length) for waveform in (signal, spikes, pulses))
    # Each frame has a bounded vote: one click or cut would rule the skewness of the whole.
    votes = np.tanh(_skewness(spikes) - _skewness(pulses))
    return 1 if votes @ np.sqrt(energy(speech)) >= 0 else -1


def _skewness(frames: np.ndarray) -> np.ndarray:
    standard = (frames - frames.mean(axis=1, keepdims=True)) / (frames.std(axis=1, keepdims=True) + TINY)
    return (standard * standard * standard).mean(axis=1)

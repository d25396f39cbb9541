"""Whether a recording has enough sound, in length and in band, for a study or a model."""

import numpy as np

ENOUGH = 0.85  # of the band: resamplers roll off below their Nyquist frequency, and 44.1 kHz may stand in for 48


def usable_band(source_rate: np.ndarray, bandwidth: np.ndarray, *, rate: int) -> np.ndarray:
    """Up to which frequency, in Hz, each recording fills the band of a system at `rate`."""
    header = np.minimum(source_rate, rate) / 2
    return np.where(bandwidth >= 0.95 * header, header, np.round(bandwidth, -2))


def too_short(sounding_duration: float, *, least: float) -> str | None:
    """The reason to leave a recording out, if it has under `least` seconds of sound."""
    return f"too short: {sounding_duration:.3f} s of sound, under {least:g} s" if sounding_duration < least else None

"""What a study needs to know of a recording before any feature is computed."""

import hashlib
from typing import NamedTuple

import numpy as np

from phonascope.audio.bandwidth import find_bandwidth
from phonascope.audio.decode import Audio
from phonascope.audio.preprocess import Preprocessing
from phonascope.audio.spectra import BIN_HZ, decibels, frames_of, mean_density

BAND_HZ = 500
BANDS = 48
QUIET_FRAMES = 3
BACKGROUND_FLOOR_DB = -160.0


class Inspection(NamedTuple):
    content: str  # a digest of the samples and their rate, the same in any lossless container
    likeness: str  # a digest that a copy at another gain or bit depth shares
    duration: float  # seconds
    sounding_duration: float  # seconds left by the default preprocessing
    source_rate: int
    bandwidth: float  # Hz: the edge of a resampler's or codec's low-pass filter, or else half the rate
    background: np.ndarray  # float32 (48,): as `spectrum`, of the three quietest frames, with a floor in place of NaN
    spectrum: np.ndarray  # float32 (48,): dB of the peak-normalised signal in 500 Hz bands; NaN above half the rate
    note: str | None


def inspect(audio: Audio) -> Inspection:
    """Describe a recording that has passed the quality checks."""
    samples, rate = audio.samples, audio.rate
    preprocessing = Preprocessing()
    frames = frames_of(samples, rate=rate)
    density = mean_density(frames, rate=rate)
    quietest = np.argsort(np.einsum("ij,ij->i", frames, frames), kind="stable")[:QUIET_FRAMES]
    peak_power = float(max(samples.max(), -samples.min())) ** 2
    background = _band_levels(mean_density(frames[quietest], rate=rate) / peak_power)
    content = _digest(np.ascontiguousarray(samples), rate=rate)
    return Inspection(
        content=content,
        likeness=content,
        duration=len(samples) / rate,
        sounding_duration=len(preprocessing.preprocess(samples, rate)) / preprocessing.rate,
        source_rate=rate,
        bandwidth=find_bandwidth(density, rate=rate),
        background=np.fmax(background, BACKGROUND_FLOOR_DB),
        spectrum=_band_levels(density / peak_power),
        note=audio.note,
    )


def _digest(values: np.ndarray, *, rate: int) -> str:
    digest = hashlib.sha256(f"{rate}:".encode())
    digest.update(values.data)
    return digest.hexdigest()[:32]


def _band_levels(density: np.ndarray) -> np.ndarray:
    """The power in dB of each band that lies wholly below the Nyquist frequency, and NaN for the others."""
    width = BAND_HZ // BIN_HZ
    count = min((len(density) - 1) // width, BANDS)
    levels = np.full(BANDS, np.nan, np.float32)
    levels[:count] = decibels(density[: count * width].reshape(count, width).sum(axis=1) * BIN_HZ)
    return levels

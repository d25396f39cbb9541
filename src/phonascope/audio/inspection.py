"""What a study needs to know of a recording before any feature is computed."""

from typing import NamedTuple

import numpy as np
import soxr

from phonascope.audio.bandwidth import find_bandwidth, rounding_step
from phonascope.audio.preprocess import Preprocessing
from phonascope.audio.quality import clipped_share
from phonascope.audio.sketch import sketch
from phonascope.audio.sound import Audio, content_digest
from phonascope.audio.spectra import BAND_HZ, BIN_HZ, decibels, frames_of, mean_density
from phonascope.audio.traits import Traits, traits
from phonascope.audio.voice import find_voice
from phonascope.glottal.pitch import Pitch, track_pitch

BANDS = 48
QUIET_FRAMES = 3
BACKGROUND_FLOOR_DB = -160.0
PITCH_RATE = 4000
WITHIN_THE_VOICE = Preprocessing(find_voice=False)


class Inspection(NamedTuple):
    content: str  # from `content_digest`
    sketch: np.ndarray  # what trimmed, resampled and lossy copies share
    traits: Traits
    stretches: list[slice]  # that hold the voice; not stored
    duration: float  # seconds
    sounding_duration: float  # seconds left by the default preprocessing
    pause_before: float  # seconds before the voice
    pause_after: float
    level: float  # of the voice, in dB of full scale
    clipped: float  # the share of the voice's samples
    noise_floor: float  # of the three quietest frames, in dB of full scale
    pitch: float  # the median in Hz, or NaN; it stands in for an unknown sex
    container: str | None
    codec: str | None
    source_rate: int
    bandwidth: float  # Hz: the edge of a resampler's or codec's low-pass filter, or else half the rate
    background: np.ndarray  # float32 (48,): as `spectrum`, of the three quietest frames, with a floor in place of NaN
    spectrum: np.ndarray  # float32 (48,): dB of the peak-normalised signal in 500 Hz bands; NaN above half the rate
    note: str | None


def inspect(audio: Audio) -> Inspection:
    """Describe a recording that has passed the quality checks."""
    samples, rate = audio.samples, audio.rate
    stretches = find_voice(samples, rate)
    voice = np.concatenate([samples[stretch] for stretch in stretches])
    heard = WITHIN_THE_VOICE.preprocess(voice, rate)
    pitch = _pitch(heard[: 5 * WITHIN_THE_VOICE.rate])
    frames = frames_of(samples, rate=rate)
    density = mean_density(frames, rate=rate)
    quietest = frames[np.argsort(np.einsum("ij,ij->i", frames, frames), kind="stable")[:QUIET_FRAMES]]
    peak = float(max(samples.max(), -samples.min()))
    return Inspection(
        content=content_digest(audio),
        sketch=sketch(voice, rate),
        traits=traits(heard, WITHIN_THE_VOICE.rate, pitch),
        stretches=stretches,
        duration=len(samples) / rate,
        sounding_duration=len(heard) / WITHIN_THE_VOICE.rate,
        pause_before=stretches[0].start / rate,
        pause_after=(len(samples) - stretches[-1].stop) / rate,
        level=float(decibels(voice.var())),
        clipped=clipped_share(voice),
        noise_floor=max(float(decibels(quietest.var(axis=1).mean())), BACKGROUND_FLOOR_DB),
        pitch=float(np.nanmedian(pitch.f0)) if np.isfinite(pitch.f0).any() else np.nan,
        container=audio.container,
        codec=audio.codec,
        source_rate=rate,
        bandwidth=find_bandwidth(density, rate=rate, step=rounding_step(samples, peak=peak)),
        background=np.fmax(_band_levels(mean_density(quietest, rate=rate) / peak**2), BACKGROUND_FLOOR_DB),
        spectrum=_band_levels(density / peak**2),
        note=audio.note,
    )


def _pitch(heard: np.ndarray) -> Pitch:
    low_band = soxr.resample(heard - heard.mean(), WITHIN_THE_VOICE.rate, PITCH_RATE, "MQ")
    return track_pitch(low_band, rate=PITCH_RATE, f0_range=(70, 400))


def _band_levels(density: np.ndarray) -> np.ndarray:
    """The power in dB of each band that lies wholly below the Nyquist frequency, and NaN for the others."""
    width = BAND_HZ // BIN_HZ
    count = min((len(density) - 1) // width, BANDS)
    levels = np.full(BANDS, np.nan, np.float32)
    levels[:count] = decibels(density[: count * width].reshape(count, width).sum(axis=1) * BIN_HZ)
    return levels

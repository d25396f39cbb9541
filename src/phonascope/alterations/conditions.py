"""The standard conditions that a system is tested under. No generator here makes any of the training copies.

Rooms come from the image-source method, microphones from FFmpeg's recursive filters, and the codecs are Opus and SBC.
"""

from functools import cache

import numpy as np
import soxr
from numpy.random import Generator

from phonascope.alterations.effects import coded, convolved, mixed, through_ffmpeg
from phonascope.glottal.synthesis import FORMANTS, vowel

PAUSE_SECONDS = 0.5
ROOMS = 12  # of each kind
BABBLE_RATE, BABBLE_SECONDS, TALKERS = 16000, 4, 6


def noise(voice: np.ndarray, rate: int, random: Generator) -> np.ndarray:
    return _with_noise(_paused(voice, rate), rate, random, level=_below(voice, 30))


def babble(voice: np.ndarray, rate: int, random: Generator) -> np.ndarray:
    signal, talk = _paused(voice, rate), soxr.resample(_babble(), BABBLE_RATE, rate)
    return mixed(signal, np.resize(np.roll(talk, random.integers(len(talk))), len(signal)), level=_below(voice, 25))


def room(voice: np.ndarray, rate: int, random: Generator) -> np.ndarray:
    return convolved(_paused(voice, rate), _response(int(random.integers(ROOMS)), rate, seconds=0.4, metres=0.3))


def far_room(voice: np.ndarray, rate: int, random: Generator) -> np.ndarray:
    return convolved(_paused(voice, rate), _response(int(random.integers(ROOMS)), rate, seconds=0.6, metres=1))


def microphone(voice: np.ndarray, rate: int, random: Generator) -> np.ndarray:
    presence = f"f={random.uniform(0.15, 0.3) * min(rate, 16000):.0f}:t=o:w=1.5:g={random.uniform(3, 8):.1f}"
    filters = [("highpass", f"f={random.uniform(100, 200):.0f}"), ("equalizer", presence)]
    return through_ffmpeg(_paused(voice, rate), rate, filters)


def codec(voice: np.ndarray, rate: int, random: Generator) -> np.ndarray:
    return coded(_paused(voice, rate), rate, codec="libopus", bits_per_second=24000)


def headset(voice: np.ndarray, rate: int, random: Generator) -> np.ndarray:
    return coded(_paused(voice, rate), rate, codec="sbc", bits_per_second=62000)


def denoised(voice: np.ndarray, rate: int, random: Generator) -> np.ndarray:
    return through_ffmpeg(noise(voice, rate, random), rate, [("afftdn", "nr=15:nf=-35")])


def phone(voice: np.ndarray, rate: int, random: Generator) -> np.ndarray:
    heard = room(voice, rate, random)
    heard = _with_noise(heard, rate, random, level=_below(heard, 30) * np.sqrt(len(heard) / len(voice)))
    return codec(microphone(heard, rate, random), rate, random)


def pauses(voice: np.ndarray, rate: int, random: Generator) -> np.ndarray:
    sides = []
    for length in (random.uniform(0.3, 2, 2) * rate).astype(int):
        sides.append(_with_noise(np.zeros(length, np.float32), rate, random, level=_below(voice, 40)))
        click = random.standard_normal(rate // 100) * np.exp(-np.arange(rate // 100) / (rate / 500))
        place = random.integers(length - len(click))
        sides[-1][place : place + len(click)] += click * np.abs(voice).max()
    return np.concatenate([sides[0], voice, sides[1]])


def _paused(voice: np.ndarray, rate: int) -> np.ndarray:
    return np.pad(voice, round(PAUSE_SECONDS * rate))


def _below(voice: np.ndarray, decibels: float) -> float:
    return float(voice.std()) * 10 ** (-decibels / 20)


def _with_noise(signal: np.ndarray, rate: int, random: Generator, *, level: float) -> np.ndarray:
    """Pink noise by Voss's method, in which each octave holds its values twice as long, and the hum of the mains."""
    holds = 2 ** np.arange(round(np.log2(rate / 60)))
    noise = np.zeros(len(signal))
    for hold in holds:
        noise += random.uniform(-1, 1, len(signal) // hold + 1).repeat(hold)[: len(signal)]
    noise /= noise.std()
    phase = 2 * np.pi * 50 * np.arange(rate) / rate
    noise += np.resize(0.5 * (np.sin(phase) + 0.3 * np.sin(3 * phase)), len(signal))
    return mixed(signal, noise.astype(np.float32), level=level)


@cache
def _response(number: int, rate: int, *, seconds: float, metres: float) -> np.ndarray:
    """Of an office with this reverberation time, and the microphone this far from the mouth."""
    import pyroomacoustics

    random = np.random.default_rng(number)
    size = random.uniform([3.5, 3.5, 2.5], [6, 5, 3.2])
    absorption, order = pyroomacoustics.inverse_sabine(seconds, size)
    office = pyroomacoustics.ShoeBox(
        size, rate, materials=pyroomacoustics.Material(absorption), max_order=min(order, 40)
    )
    mouth, angle = random.uniform([1.2, 1.2, 1.1], [*(size[:2] - 1.2), 1.6]), random.uniform(0, 2 * np.pi)
    office.add_source(mouth)
    office.add_microphone(mouth + metres * np.array([np.cos(angle), np.sin(angle), 0]))
    office.compute_rir()
    return office.rir[0][0]


@cache
def _babble() -> np.ndarray:
    """Synthetic talkers, each of whom strings vowels together at the pace of syllables."""
    random, talk = np.random.default_rng(0), np.zeros(BABBLE_SECONDS * BABBLE_RATE)
    for pitch in np.geomspace(100, 240, TALKERS):
        syllables: list[np.ndarray] = []
        while sum(map(len, syllables)) < len(talk):
            sound = vowel(
                rate=BABBLE_RATE,
                seconds=random.uniform(0.12, 0.3),
                f0=pitch * random.uniform(0.85, 1.15),
                formants=FORMANTS[random.choice(list(FORMANTS))],
                aspiration=0.05,
                seed=int(random.integers(2**32)),
            ).signal
            syllables.append(sound / sound.std() * np.hanning(len(sound)) * random.uniform(0.3, 1))
        talk += np.concatenate(syllables)[: len(talk)]
    return talk.astype(np.float32)

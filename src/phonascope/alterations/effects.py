"""What rooms, microphones and codecs do to a signal. Each function returns a new one."""

import io
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

import av
import numpy as np
import soxr
from numpy.random import Generator
from scipy.fft import irfft, next_fast_len, rfft, rfftfreq

# The format in which FFmpeg writes each codec, and the name under which it reads that.
CONTAINERS = {"aac": ("adts", "aac"), "libmp3lame": ("mp3", "mp3"), "libopus": ("ogg", "ogg"), "sbc": ("sbc", "sbc")}
CODEC_RATES = (16000, 48000)  # every codec here takes these


def filtered(signal: np.ndarray, rate: int, hertz: np.ndarray, gains_db: np.ndarray) -> np.ndarray:
    """Through a filter with these gains at these frequencies, and straight lines between them.

    It has minimum phase, as a microphone has, and so changes the shape of the waveform as well as its spectrum.
    """
    size = 2 * next_fast_len(len(signal) // 2 + rate // 10, real=True)
    cepstrum = irfft(np.interp(rfftfreq(size, 1 / rate), hertz, gains_db * np.log(10) / 20).astype(np.float32))
    cepstrum[1 : size // 2] *= 2
    return irfft(rfft(signal, size) * np.exp(rfft(cepstrum[: size // 2 + 1], size)))[: len(signal)]


def convolved(signal: np.ndarray, response: np.ndarray) -> np.ndarray:
    """As long as `signal`."""
    size = next_fast_len(len(signal) + len(response), real=True)
    return irfft(rfft(signal, size) * rfft(response.astype(np.float32), size), size)[: len(signal)]


def coloured_noise(length: int, rate: int, random: Generator, *, db_per_octave: float) -> np.ndarray:
    hertz = np.geomspace(60, rate / 2, 40)
    return filtered(random.standard_normal(length, np.float32), rate, hertz, db_per_octave * np.log2(hertz / 60))


def mixed(signal: np.ndarray, noise: np.ndarray, *, level: float) -> np.ndarray:
    """With `noise` added at a root mean square of `level`."""
    return signal + noise * np.float32(level / noise.std())


def coded(signal: np.ndarray, rate: int, *, codec: str, bits_per_second: int) -> np.ndarray:
    """Encoded and decoded again by FFmpeg. The codec's delay stays in, as it does in a phone's file."""
    codec_rate = next((allowed for allowed in CODEC_RATES if allowed >= rate), CODEC_RATES[-1])
    frame, file = _frame(soxr.resample(signal, rate, codec_rate), codec_rate), io.BytesIO()
    written_as, read_as = CONTAINERS[codec]
    with av.open(file, "w", format=written_as) as container:
        options = {"aac_coder": "fast"} if codec == "aac" else {}
        stream = container.add_stream(codec, codec_rate, options, layout="mono", bit_rate=bits_per_second)
        assert isinstance(stream, av.AudioStream)
        container.mux([*stream.encode(frame), *stream.encode(None)])
    file.seek(0)
    with av.open(file, "r", format=read_as) as container:
        frames = list(container.decode(audio=0))
    samples = np.concatenate([decoded.to_ndarray()[0] for decoded in frames], dtype=np.float32)
    return soxr.resample(samples, frames[0].sample_rate, rate)


def through_ffmpeg(signal: np.ndarray, rate: int, filters: Sequence[tuple[str, str]]) -> np.ndarray:
    """Through FFmpeg's audio filters, each given by its name and its options. They get a peak of 0.7."""
    graph = av.filter.Graph()
    source = graph.add_abuffer(sample_rate=rate, format="flt", layout="mono", time_base=Fraction(1, rate))
    chain = [graph.add(name, options) for name, options in (*filters, ("aformat", "sample_fmts=flt"))]
    graph.link_nodes(source, *chain, graph.add("abuffersink")).configure()
    graph.push(_frame(signal, rate))
    graph.push(None)
    blocks = []
    with suppress(av.EOFError):
        while True:
            blocks.append(graph.pull().to_ndarray()[0])
    return np.concatenate(blocks)


def _frame(signal: np.ndarray, rate: int) -> av.AudioFrame:
    samples = (signal * (0.7 / np.abs(signal).max())).astype(np.float32)
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate = rate
    return frame

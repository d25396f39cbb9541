"""Voice-like signals, and files that hold them."""

import struct

import av
import numpy as np


def voice(*, rate=48000, seconds=1.0, f0=140, seed=0):
    """A vowel with three formants, breath noise and a peak of 0.5, on the 16-bit grid."""
    rng = np.random.default_rng(seed)
    length = round(rate * seconds)
    cycles = np.cumsum(f0 * (1 + 0.02 * np.sin(2 * np.pi * 3 * np.arange(length) / rate + seed))) / rate
    source = np.diff(np.floor(cycles), prepend=0) + 0.003 * rng.standard_normal(length)
    hz = np.fft.rfftfreq(length, 1 / rate)
    tract = sum(gain / (1 + 1j * (hz - formant) / 60) for formant, gain in ((700, 1), (1200, 0.5), (2600, 0.2)))
    signal = np.fft.irfft(np.fft.rfft(source) * tract, length)
    return to_16_bits(0.5 * signal / np.abs(signal).max())


def to_16_bits(signal):
    return (np.round(signal * 32768) / 32768).astype(np.float32)


def nsp_bytes(samples, rate):
    """Kay's CSL format."""
    data = np.round(samples * 32768).astype("<i2").tobytes()
    header = b"Jan 01 00:00:00 2000" + struct.pack("<IIhh", rate, len(samples), 16384, -1)
    body = b"HEDR" + struct.pack("<I", len(header)) + header + b"SDA_" + struct.pack("<I", len(data)) + data
    return b"FORMDS16" + struct.pack("<I", len(body)) + body


def encode(path, samples, rate, codec, *, cutoff=None, **container_options):
    """Write mono `samples` with one of FFmpeg's encoders."""
    with av.open(str(path), "w", options=container_options) as container:
        stream = container.add_stream(codec, rate, options={"cutoff": str(cutoff)} if cutoff else {}, layout="mono")
        stream.bit_rate = 96000
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), format="fltp", layout="mono")
        frame.sample_rate, frame.pts = rate, 0
        container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path

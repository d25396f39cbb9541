"""The pictures of a patient's page."""

from collections.abc import Sequence

import numpy as np
import soxr

from phonascope.audio.spectra import decibels
from phonascope.clinical.names import MEANINGS
from phonascope.clinical.peers import Range
from phonascope.glottal.frames import cut, hann, power
from phonascope.patients.course import Visit
from phonascope.patients.examination import Heard
from phonascope.patients.repeatability import LIMITS
from phonascope.report.plot import BLUE, GREY, INK, ORANGE, Panel, Plot

POINTS = 600  # across a picture
SPECTRUM_RATE, SPECTRUM_FRAME, SPECTRUM_DB = 8000, 320, 60
CYCLES = 4
HEALTHY = "#dcefe6"


def waveform(heard: Heard) -> Panel:
    samples, rate = heard.audio.samples, heard.audio.rate
    plot = Plot("Waveform, with the analysed stretch in blue", x="Seconds", y="Of full scale", height=0.9)
    edges = np.linspace(0, len(samples), POINTS, endpoint=False).astype(int)
    low, high = np.minimum.reduceat(samples, edges), np.maximum.reduceat(samples, edges)
    analysed = np.any([(edges >= part.start) & (edges < part.stop) for part in heard.stretches], axis=0)
    plot.axes.fill_between(edges / rate, low, high, color=GREY, linewidth=0.4)
    plot.axes.fill_between(edges / rate, low, high, where=analysed, color=BLUE, linewidth=0.4)
    plot.axes.set_xlim(0, len(samples) / rate)
    return plot.panel("waveform", synthetic=False)


def spectrogram(heard: Heard) -> Panel:
    samples, rate = heard.audio.samples, heard.audio.rate
    narrow = soxr.resample(samples, rate, SPECTRUM_RATE)
    frames = cut(np.diff(narrow), length=SPECTRUM_FRAME, shift=max(len(narrow) // POINTS, 1)) * hann(SPECTRUM_FRAME)
    levels = decibels(power(np.fft.rfft(frames, 2 * SPECTRUM_FRAME)).T)
    plot = Plot("Spectrogram, with the pitch in orange", x="Seconds", y="kHz", height=1.5)
    extent = 0, len(samples) / rate, 0, SPECTRUM_RATE / 2000
    plot.axes.imshow(levels, "Greys", aspect="auto", origin="lower", extent=extent, vmin=levels.max() - SPECTRUM_DB)
    if "f0_hz" not in heard.analysis.reasons:
        pitch, step = heard.analysis.glottis.pitch, len(heard.analysis.glottis.pitch.times) // POINTS + 1
        lengths = np.cumsum([0, *(part.stop - part.start for part in heard.stretches)]) / rate
        part = (np.searchsorted(lengths, pitch.times, "right") - 1).clip(max=len(heard.stretches) - 1)
        times = pitch.times - lengths[part] + np.array([each.start for each in heard.stretches])[part] / rate
        plot.line(times[::step], pitch.f0[::step] / 1000, color=ORANGE)
    return plot.panel("spectrogram", synthetic=False)


def glottal_flow(heard: Heard) -> Panel | None:
    glottis = heard.analysis.glottis
    cycles = glottis.cycles
    follows = cycles[1:, 0] == cycles[:-1, 1]
    joined = [first for first in range(len(cycles) - CYCLES) if follows[first : first + CYCLES].all()]
    if "naq" in heard.analysis.reasons or not joined:
        return None
    first = joined[len(joined) // 2]
    slopes = glottis.derivative[cycles[first, 0] : cycles[first + CYCLES - 1, 1]]
    flow = np.cumsum(slopes - slopes.mean())
    plot = Plot("Estimated air flow through the vocal folds", x="Milliseconds", y="Flow", height=0.9)
    plot.line(1000 * np.arange(len(flow)) / glottis.rate, flow, color=BLUE)
    plot.axes.set_yticks([])
    return plot.panel("flow", synthetic=False)


def course(measure: str, visits: Sequence[Visit], healthy: Range | None, *, sustained: bool) -> Panel:
    meaning, places = MEANINGS[measure], np.arange(1, len(visits) + 1)
    plot = Plot(f"{meaning.title}{f' ({meaning.unit})' if meaning.unit else ''}", x="Visit", height=0.9, width=2.6)
    if healthy and healthy.quantiles is not None:
        plot.axes.axhspan(healthy.quantiles[0], healthy.quantiles[-1], color=HEALTHY, linewidth=0)
    for place, visit in zip(places, visits, strict=True):
        if len(takes := visit.values(measure)) > 1:
            plot.line(np.full(len(takes), place), takes, color=GREY, linestyle="", marker=".")
    plot.line(places, [visit.value(measure) for visit in visits], color=INK, marker="o")
    plot.axes.set_xticks(places[:: len(places) // 8 + 1])
    plot.axes.set_xlim(0.6, len(visits) + 0.4)
    plot.axes.margins(y=0.15)
    # An axis that hugs the values would make a step of no meaning look steep.
    usual, limit = np.nanmedian([visit.value(measure) for visit in visits]), LIMITS[sustained].by_measure[measure]
    reach, (low, high) = limit / 2 * (usual if meaning.by_ratio else 1), plot.axes.get_ylim()
    plot.axes.set_ylim(min(low, usual - reach), max(high, usual + reach))
    return plot.panel(measure, synthetic=False)

"""The long-term spectrum of each diagnosis against the control voices: the wideband paper's Table 1."""

import numpy as np

from phonascope.audio.spectra import BAND_HZ
from phonascope.metrics.spectra import Spectrum, distance, mean_spectrum
from phonascope.report.plot import BLUE, ORANGE, Plate, Plot
from phonascope.report.section import Section, Sources
from phonascope.report.table import Cell, Table

FEWEST_SPEAKERS = 5  # for a diagnosis to be drawn
MOST_DRAWN = 6


def section(sources: Sources) -> Section:
    results, control = sources.results, sources.study["control"]
    if control is None:
        return Section("Spectra", "", [])
    healthy = mean_spectrum(results, np.flatnonzero(results.labels == 0))
    spectra = {name: mean_spectrum(results, rows) for name, rows in results.diagnoses.items()}
    distances = {name: distance(spectrum, healthy) for name, spectrum in spectra.items()}
    ranked = sorted(spectra, key=lambda name: -np.nan_to_num(distances[name]))
    summary: list[list[Cell]] = [[name, spectra[name].speakers, defined(distances[name])] for name in ranked]
    drawn = [name for name in ranked if spectra[name].speakers >= FEWEST_SPEAKERS][:MOST_DRAWN]
    caption = (
        f"Means, shaded one standard deviation either side. Drawn: the most distinct diagnoses, up to {MOST_DRAWN}, "
        f"among those with {FEWEST_SPEAKERS} speakers or more."
    )
    plate = Plate(
        "Long-term spectra",
        caption,
        [sources.finish(draw(name, spectra[name], control, healthy), "spectrum", name) for name in drawn],
    )
    caption = f"The mean gap to {control} voices over all bands, in their standard deviations. Few speakers inflate it."
    table = Table(
        "spectral_distance", "Every diagnosis", caption, ["Diagnosis", "Speakers", "Distance"], summary, "folded"
    )
    introduction = (
        f"Each diagnosis against {control} voices, in {BAND_HZ} Hz bands. Age, sex and equipment also shape a spectrum."
    )
    return Section("Spectra", introduction, [plate, table, bands([(control, healthy), *spectra.items()])])


def defined(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def draw(name: str, spectrum: Spectrum, control: str, healthy: Spectrum) -> Plot:
    plot = Plot(name, x="Frequency, kHz", y="Level, dB", height=1.8)
    centres = (np.arange(len(healthy.mean)) + 0.5) * BAND_HZ / 1000
    for label, (mean, sd, speakers), colour, dashes in (control, healthy, BLUE, "--"), (name, spectrum, ORANGE, "-"):
        plot.axes.fill_between(centres, mean - sd, mean + sd, color=colour, alpha=0.16, linewidth=0)
        plot.line(centres, mean, f"{label} ({speakers} speakers)", color=colour, linestyle=dashes)
    plot.axes.set_xlim(0)
    plot.axes.locator_params(nbins=5)
    return plot


def bands(spectra: list[tuple[str, Spectrum]]) -> Table:
    rows: list[list[Cell]] = [
        [name, int(band) * BAND_HZ, defined(spectrum.mean[band]), defined(spectrum.sd[band])]
        for name, spectrum in spectra
        for band in np.flatnonzero(np.isfinite(spectrum.mean))
    ]
    header = ["Diagnosis", "Band from, Hz", "Mean, dB", "SD, dB"]
    return Table("spectra", "Long-term spectra", f"The level in each {BAND_HZ} Hz band.", header, rows, "file")

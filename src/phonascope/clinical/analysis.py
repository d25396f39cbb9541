"""All measures of one voice, without those that its signal cannot support."""

from typing import NamedTuple

import numpy as np
import soxr

from phonascope.audio.traits import is_sustained
from phonascope.clinical.cepstrum import cpps
from phonascope.clinical.harmonicity import harmonicity
from phonascope.clinical.names import JITTER, NAMES, PITCH, PULSE, SHIMMER
from phonascope.clinical.periods import jitter_and_shimmer, mark_periods
from phonascope.glottal.measures import pitch_and_pulses
from phonascope.glottal.qcp import GlottalSource, qcp

FINE_RATE = 44100  # between samples this close, a parabola finds a period exactly enough
GLOTTAL_RATE = 16000
LEAST_VOICED, MOSTLY_VOICED = 0.25, 0.5  # shares of the sounding frames
FEWEST_PERIODS = 20
MOST_JITTER = 5  # percent; beyond it, periods cannot be told apart (Titze, 1995)


class Analysis(NamedTuple):
    values: dict[str, float]  # of all NAMES; NaN where `reasons` has one
    reasons: dict[str, str]
    sustained: bool
    glottis: GlottalSource

    def without(self, names: tuple[str, ...], reason: str) -> "Analysis":
        """A measure that is already empty keeps its reason."""
        reasons = dict.fromkeys(names, reason) | self.reasons
        return self._replace(values=self.values | dict.fromkeys(names, np.nan), reasons=reasons)


def analyse(voice: np.ndarray, *, rate: int) -> Analysis:
    narrow = soxr.resample(voice, rate, GLOTTAL_RATE)
    glottis = qcp(narrow / np.abs(narrow).max(), rate=GLOTTAL_RATE)
    values = dict.fromkeys(NAMES, np.nan) | pitch_and_pulses(glottis) | {"cpps_db": cpps(voice, rate=rate)}
    found = Analysis(values, {}, is_sustained(narrow, GLOTTAL_RATE), glottis)
    if not values["voiced_share"] >= LEAST_VOICED:
        found = found.without((*PITCH, *JITTER, *SHIMMER, *PULSE), "the voice is not periodic")
    if not found.sustained:
        found = found.without((*JITTER, *SHIMMER, "hnr_db"), "this needs one sustained vowel")
    else:
        fine, rate = (voice, rate) if rate >= FINE_RATE else (soxr.resample(voice, rate, FINE_RATE), FINE_RATE)
        points = mark_periods(fine, glottis.pitch, rate=rate)
        perturbed = jitter_and_shimmer(fine, points, rate=rate) | {"hnr_db": harmonicity(fine, rate=rate)}
        found = found._replace(values=found.values | {k: v for k, v in perturbed.items() if k not in found.reasons})
        if (
            values["voiced_share"] < MOSTLY_VOICED
            or len(points) < FEWEST_PERIODS
            or perturbed["jitter_percent"] > MOST_JITTER
        ):
            found = found.without((*JITTER, *SHIMMER, *PULSE), "the voice is too irregular to tell its periods apart")
    return found.without(tuple(name for name in NAMES if np.isnan(found.values[name])), "there is too little sound")

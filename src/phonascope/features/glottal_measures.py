"""Measures of the glottal pulses and of their regularity, which need no Praat."""

from typing import ClassVar

import numpy as np
from pydantic import Field

from phonascope.features.base import Columns, Feature


class GlottalMeasures(Feature):
    """Pitch, pulse shape, jitter, shimmer, noise and cepstral peak prominence, for vowels and sentences."""

    silence_db: None = Field(None, description="Always `null`: a cut would count as an irregular cycle.")

    diagnostics: ClassVar[tuple[str, ...]] = ("fallback_share",)

    def extract(self, signal: np.ndarray) -> Columns:
        from phonascope.glottal.measures import voice_measures
        from phonascope.glottal.qcp import qcp

        glottis = qcp(signal, rate=self.rate)
        return voice_measures(signal, glottis) | {"fallback_share": glottis.fallback_share}

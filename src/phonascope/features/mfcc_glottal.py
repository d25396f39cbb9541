"""Mel-frequency cepstral coefficients of the glottal source."""

from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from phonascope.features.base import Columns
from phonascope.features.mfcc import Mfcc


class MfccGlottal(Mfcc):
    """As `mfcc`, after quasi-closed-phase inverse filtering has taken the vocal tract out of the signal."""

    source: Literal["flow", "derivative"] = Field("flow", description="The glottal waveform that is analysed.")

    diagnostics: ClassVar[tuple[str, ...]] = ("fallback_share",)

    def extract(self, signal: np.ndarray) -> Columns:
        from phonascope.glottal.qcp import qcp

        glottis = qcp(signal, rate=self.rate)
        waveform = glottis.flow if self.source == "flow" else glottis.derivative
        return {**super().extract(waveform), "fallback_share": glottis.fallback_share}

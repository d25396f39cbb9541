"""The measures that clinicians know: Praat's, and three of the glottal pulse."""

from importlib.util import find_spec
from typing import ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from phonascope.features.base import Columns, Feature


class Clinical(Feature):
    """f0, jitter, shimmer, HNR and CPPS from Praat, and NAQ, QOQ and H1-H2 from QCP. Meant for sustained vowels."""

    silence_db: None = Field(None, description="Always `null`: a cut would count as an irregular cycle.")
    f0_floor_hz: float = Field(75, ge=50, le=200, description="The lowest pitch to look for.")
    f0_ceiling_hz: float = Field(600, ge=250, le=1500, description="The highest pitch to look for.")

    diagnostics: ClassVar[tuple[str, ...]] = ("fallback_share",)

    @model_validator(mode="after")
    def _has_praat(self) -> Self:
        if find_spec("parselmouth") is None:
            raise ValueError(
                "the type `clinical` needs Praat, which is optional because of its GPL licence: "
                "run `pip install praat-parselmouth`, or use the type `glottal_measures`"
            )
        return self

    def extract(self, signal: np.ndarray) -> Columns:
        from phonascope.glottal.measures import median_and_spread
        from phonascope.glottal.praat import praat_measures
        from phonascope.glottal.pulses import pulse_shapes
        from phonascope.glottal.qcp import qcp

        f0_range = self.f0_floor_hz, self.f0_ceiling_hz
        glottis = qcp(signal, rate=self.rate, f0_range=f0_range)
        shapes = pulse_shapes(glottis.derivative, glottis.cycles, rate=self.rate)
        return {
            **praat_measures(signal, rate=self.rate, f0_range=f0_range),
            **{name: median_and_spread(shapes[name])[0] for name in ("naq", "qoq", "h1h2_db")},
            "fallback_share": glottis.fallback_share,
        }

"""Mel-frequency cepstral coefficients with both deltas, pooled over time or frame by frame."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from phonascope.features import cepstra
from phonascope.features.base import Columns, Feature


class Mfcc(Feature):
    """The defaults are those of Tirronen et al. (2023)."""

    coefficients: int = Field(13, ge=1, description="Cepstral coefficients, the zeroth included.")
    filters: int = Field(40, ge=2, description="Mel filters.")
    mel_scale: cepstra.MelScale = Field("slaney", description="The formula of the mel scale.")
    frame_ms: float = Field(25, ge=2, le=100, description="Length of a frame.")
    shift_ms: float = Field(5, ge=1, description="Step between frames.")
    window: cepstra.Window = Field("hann", description="Taper of a frame.")
    pre_emphasis: float = Field(0, ge=0, le=1, description="Coefficient of a first-order high-pass; 0 is none.")
    pooling: list[cepstra.Statistic] | Literal["frames"] = Field(
        ["mean"], min_length=1, description="Statistics over time, or `frames` to keep every frame."
    )

    @model_validator(mode="after")
    def _enough_filters(self) -> Self:
        if self.coefficients > self.filters:
            raise ValueError(f"{self.filters} filters cannot give {self.coefficients} coefficients; raise `filters`")
        return self

    @property
    def gives_frames(self) -> bool:
        return self.pooling == "frames"

    def log_mel(self, signal: np.ndarray) -> np.ndarray:
        """Shape (frames, filters). No floor relative to the peak, which would flatten the high band."""
        if self.pre_emphasis:
            signal = np.concatenate([signal[:1], signal[1:] - self.pre_emphasis * signal[:-1]])
        length, shift = (int(ms * self.rate / 1000) for ms in (self.frame_ms, self.shift_ms))
        blocks = [
            power @ cepstra.mel_filters(rate=self.rate, bins=power.shape[1], count=self.filters, scale=self.mel_scale)
            for power in cepstra.power_spectra(signal, length=length, shift=shift, window=self.window)
        ]
        return np.log(np.concatenate(blocks) + 1e-12)

    def extract(self, signal: np.ndarray) -> Columns:
        frames = cepstra.cepstra_with_deltas(self.log_mel(signal), self.coefficients)
        return {"frames": frames} if self.pooling == "frames" else {"values": cepstra.moments(frames, self.pooling)}

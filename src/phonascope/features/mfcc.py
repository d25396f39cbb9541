"""Mel-frequency cepstral coefficients with both deltas, pooled over time or frame by frame."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from phonascope.features import cepstra
from phonascope.features.base import Columns
from phonascope.features.mel import MelFeature


class Mfcc(MelFeature):
    """The defaults are those of Tirronen et al. (2023)."""

    coefficients: int = Field(13, ge=1, description="Cepstral coefficients, the zeroth included.")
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

    def extract(self, signal: np.ndarray) -> Columns:
        frames = cepstra.cepstra_with_deltas(self.log_mel(signal), self.coefficients)
        return {"frames": frames} if self.pooling == "frames" else {"values": cepstra.moments(frames, self.pooling)}

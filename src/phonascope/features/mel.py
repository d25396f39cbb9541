"""The settings of a mel spectrogram, which cepstral and spectral features share."""

import numpy as np
from pydantic import Field

from phonascope.audio.mel import MelScale, mel_filters
from phonascope.features import cepstra
from phonascope.features.base import Feature


class MelFeature(Feature):
    filters: int = Field(40, ge=2, description="Mel filters.")
    mel_scale: MelScale = Field("slaney", description="The formula of the mel scale.")
    frame_ms: float = Field(25, ge=2, le=100, description="Length of a frame.")
    shift_ms: float = Field(5, ge=1, description="Step between frames.")
    window: cepstra.Window = Field("hann", description="Taper of a frame.")
    pre_emphasis: float = Field(0, ge=0, le=1, description="Coefficient of a first-order high-pass; 0 is none.")

    def objection(self) -> str | None:
        bins = cepstra.padded_length(int(self.frame_ms * self.rate / 1000)) // 2 + 1
        weights = mel_filters(rate=self.rate, bins=bins, count=self.filters, scale=self.mel_scale)
        if empty := int((~weights.any(axis=0)).sum()):
            return f"{empty} of the {self.filters} filters would hold no frequency; lower `filters` or raise `frame_ms`"
        return None

    def log_mel(self, signal: np.ndarray) -> np.ndarray:
        """Shape (frames, filters). No floor relative to the peak, which would flatten the high band."""
        if self.pre_emphasis:
            signal = np.concatenate([signal[:1], signal[1:] - self.pre_emphasis * signal[:-1]])
        length, shift = (int(ms * self.rate / 1000) for ms in (self.frame_ms, self.shift_ms))
        blocks = [
            power @ mel_filters(rate=self.rate, bins=power.shape[1], count=self.filters, scale=self.mel_scale)
            for power in cepstra.power_spectra(signal, length=length, shift=shift, window=self.window)
        ]
        return np.log(np.concatenate(blocks) + 1e-12)

"""The shape of the whole spectrum: statistics of log mel energies over time."""

import numpy as np

from phonascope.features import cepstra
from phonascope.features.base import Columns
from phonascope.features.mfcc import Mfcc


class Spectrum(Mfcc):
    def extract(self, signal: np.ndarray) -> Columns:
        return {"values": cepstra.moments(self.log_mel(signal), ["mean", "sd"])}

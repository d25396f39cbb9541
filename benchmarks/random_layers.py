"""Random numbers in the shape of wav2vec 2.0 BASE's features, for measuring the memory of training."""

import zlib

import numpy as np

from phonascope.features.base import Columns, Feature


class RandomLayers(Feature):
    def extract(self, signal: np.ndarray) -> Columns:
        layers = np.random.default_rng(zlib.crc32(signal.tobytes())).standard_normal((13, 768), np.float32)
        return {f"layer_{index}": layer for index, layer in enumerate(layers)}

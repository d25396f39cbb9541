"""The hidden states of a pretrained encoder, pooled over time: every layer from one pass."""

from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np
from pydantic import Field, NonNegativeInt

from phonascope.encoders.architecture import RATE, WHISPER, read_config
from phonascope.encoders.reference import UsesEncoder
from phonascope.errors import PhonascopeError
from phonascope.features.base import Columns, Feature
from phonascope.features.waveform import EncoderRate


class Encoder(Feature, UsesEncoder):
    """One column a layer, from `layer_0`, which is the input of the first transformer layer."""

    rate: EncoderRate = RATE
    layers: list[NonNegativeInt] | None = Field(
        None, min_length=1, description="The layers to keep, from 0; `null` keeps all. The pass stops after the last."
    )
    statistics: list[Literal["mean", "sd"]] = Field(
        ["mean"], min_length=1, description="Statistics over time, joined end to end in each layer's column."
    )
    precision: Literal["exact", "fast"] = Field(
        "exact", description="`fast` multiplies in bfloat16 where the hardware can, in about half the time."
    )

    def extract(self, signal: np.ndarray) -> Columns:
        return next(self.extract_each([signal]))

    def extract_each(self, signals: Iterable[np.ndarray]) -> Iterator[Columns]:
        import torch

        from phonascope.encoders.checkpoint import fetch, load_weights
        from phonascope.encoders.device import best_device, fastest_type
        from phonascope.encoders.network import Network
        from phonascope.encoders.pooling import layer_moments
        from phonascope.encoders.whisper import WhisperNetwork

        folder, _, depth = fetch(self.model, self.revision)
        layers = sorted(set(self.layers or range(depth + 1)))
        if layers[-1] > depth:
            raise PhonascopeError(f"{self.model!r} has no layer {layers[-1]}; choose `layers` from 0 to {depth}")
        config, device = read_config(folder), best_device()
        dtype = fastest_type(device) if self.precision == "fast" else torch.float32
        network = (WhisperNetwork if config["model_type"] == WHISPER else Network)(
            config, load_weights(folder), device, dtype
        )
        for moments in layer_moments(network, signals, layers):
            joined = np.hstack([getattr(moments, statistic) for statistic in self.statistics])
            yield {f"layer_{layer}": values for layer, values in zip(layers, joined, strict=True)}

"""From waveforms to frames: the strided convolutions, as matrix products over rows of (time, channels)."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from phonascope.encoders.architecture import Config, frame_count
from phonascope.encoders.layers import Weights, layer_norm, linear, product

NORM_EPS = 1e-5  # these norms ignore the config's


class Convolutions:
    """Recordings are laid end to end, each starting on a frame's boundary, so no frame that is kept mixes two."""

    def __init__(self, config: Config, weights: Weights) -> None:
        self.config = config
        self.names = [f"feature_extractor.conv_layers.{index}" for index in range(len(config["conv_dim"]))]
        self.weights = dict(weights)
        for name in self.names:
            self.weights[f"{name}.conv.weight"] = weights[f"{name}.conv.weight"].transpose(1, 2).flatten(1)

    def __call__(self, signals: Sequence[np.ndarray], *, jointly: bool) -> list[Tensor]:
        """Each signal's frames, of shape (frames, channels), from all signals at once or from one at a time."""
        device = self.weights[f"{self.names[0]}.conv.weight"].device
        waves = torch.from_numpy(np.concatenate(signals)).to(device).split([len(signal) for signal in signals])
        return self._frames(waves) if jointly else [self._frames([wave])[0] for wave in waves]

    def _frames(self, signals: Sequence[Tensor]) -> list[Tensor]:
        kernels, strides = self.config["conv_kernel"], self.config["conv_stride"]
        hop = math.prod(strides)
        slots = [math.ceil(len(signal) / hop) for signal in signals]
        firsts = [self._first(signal, slot * hop // strides[0]) for signal, slot in zip(signals, slots, strict=True)]
        rows = torch.cat(firsts) if len(firsts) > 1 else firsts[0]
        del firsts
        for name, kernel, stride in zip(self.names[1:], kernels[1:], strides[1:], strict=True):
            channels = rows.shape[1]
            rows = self._layer(rows.view(-1).unfold(0, kernel * channels, stride * channels), name)
        parts = rows.split([*slots[:-1], len(rows) - sum(slots[:-1])])
        return [part[: frame_count(self.config, len(signal))] for part, signal in zip(parts, signals, strict=True)]

    def _first(self, signal: Tensor, steps: int) -> Tensor:
        """The first layer's output, with filler up to so many steps."""
        name = self.names[0]
        patches = signal.unfold(0, self.config["conv_kernel"][0], self.config["conv_stride"][0])
        filler = (0, 0, 0, steps - len(patches))
        if self.config["feat_extract_norm"] == "layer":
            return self._layer(functional.pad(patches, filler), name)
        # The group norm standardises each channel over the recording. A channel is linear in the patches, so its
        # variance follows from their small covariance matrix, and the norm folds into the weights.
        centred = patches.double() - patches.mean(dim=0, dtype=torch.float64)
        weight = self.weights[f"{name}.conv.weight"].double()
        variance = (weight @ (centred.T @ centred / len(centred)) * weight).sum(dim=1)
        gain = self.weights[f"{name}.layer_norm.weight"] * (variance + NORM_EPS).rsqrt()
        folded, bias = (gain[:, None] * weight).float(), self.weights[f"{name}.layer_norm.bias"]
        return product(functional.pad(centred.float(), filler), folded, bias, gelu=True)

    def _layer(self, patches: Tensor, name: str) -> Tensor:
        if self.config["feat_extract_norm"] == "group":
            return linear(patches.contiguous(), self.weights, f"{name}.conv", gelu=True)
        rows = linear(patches.contiguous(), self.weights, f"{name}.conv")
        return functional.gelu(layer_norm(rows, self.weights, f"{name}.layer_norm", eps=NORM_EPS))

"""From waveforms to frames: the strided convolutions, over rows of (time, channels)."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from torch import Tensor
from torch.nn import functional

from phonascope.encoders.architecture import Config, frame_count
from phonascope.encoders.layers import OnDevice, as_kernel, convolve, layer_norm, linear

NORM_EPS = 1e-5  # these norms ignore the config's


class Convolutions:
    """Recordings are laid end to end, each from the start of a slot, so that no frame that is kept mixes two.

    A slot is the samples from one frame's start to the next's. The stream is cut into equal tiles of slots, which
    bounds memory and lets every tile use the same compiled kernels.
    """

    def __init__(self, config: Config, weights: OnDevice) -> None:
        self.config, self.grouped = config, config["feat_extract_norm"] == "group"
        self.kernels, self.strides = config["conv_kernel"], config["conv_stride"]
        self.hop, self.steps = math.prod(self.strides), math.prod(self.strides[1:])  # a slot's samples and first rows
        self.reach = 1  # the first layer's rows under one frame
        for kernel, stride in zip(self.kernels[:0:-1], self.strides[:0:-1], strict=True):
            self.reach = (self.reach - 1) * stride + kernel
        self.names = [f"feature_extractor.conv_layers.{index}" for index in range(len(self.kernels))]
        self.weights = weights
        self.later_kernels = [as_kernel(weights[f"{name}.conv.weight"]) for name in self.names[1:]]

    def __call__(self, signals: Sequence[np.ndarray], *, tile: int) -> list[Tensor]:
        """Each signal's frames, of shape (frames, channels), computed `tile` frames at a time."""
        slots = [math.ceil(len(signal) / self.hop) for signal in signals]
        overlap = (self.reach - 1) // self.steps  # the later slots that a frame also reads
        padded = [np.pad(signal, (0, -len(signal) % self.hop)) for signal in signals]
        stream = self._tensor(np.concatenate([*padded, np.zeros(overlap * self.hop + self.kernels[0], np.float32)]))
        patches = stream.unfold(0, self.kernels[0], self.strides[0])[:-1].unflatten(0, (-1, self.steps))
        owners = self._tensor(np.pad(np.repeat(np.arange(len(signals)), slots), (0, overlap), "edge"))
        group_norm_layer = self._group_norm_layer(signals) if self.grouped else None
        tiles = []
        for start in range(0, sum(slots), tile):
            here = slice(start, start + tile + overlap)
            if group_norm_layer:
                rows = group_norm_layer(patches[here], owners[here])
            else:
                rows = linear(patches[here].flatten(0, 1).contiguous(), self.weights, f"{self.names[0]}.conv")
                rows = self._activated(rows, self.names[0])
            tiles.append(self._later_layers(rows))
        parts = torch.cat(tiles).split(slots)
        return [part[: frame_count(self.config, len(signal))] for part, signal in zip(parts, signals, strict=True)]

    def _group_norm_layer(self, signals: Sequence[np.ndarray]) -> Callable[[Tensor, Tensor], Tensor]:
        """The first layer, as a function of patches of shape (slots, steps, kernel) and each slot's recording.

        The group norm standardises each channel over its recording. A channel is linear in the patches, so its
        variance follows from their small covariance matrix, and the norm folds into weights for each recording.
        """
        name = self.names[0]
        taps = [sliding_window_view(signal, self.kernels[0])[:: self.strides[0]].T for signal in signals]
        means = self._tensor(np.array([part.mean(axis=1) for part in taps]))
        covariances = self._tensor(np.array([np.cov(part, bias=True) for part in taps]))
        weight = self.weights[f"{name}.conv.weight"].flatten(1).double()
        variances = (weight @ covariances * weight).sum(dim=2)
        gains = self.weights[f"{name}.layer_norm.weight"] * (variances + NORM_EPS).rsqrt()
        bias = self.weights[f"{name}.layer_norm.bias"].expand(len(signals), 1, -1)
        folded = torch.cat([(gains[:, None] * weight.T).float(), bias], dim=1)

        def layer(patches: Tensor, owners: Tensor) -> Tensor:
            centred_and_one = functional.pad(patches - means[owners, None], (0, 1), value=1)
            return functional.gelu(centred_and_one @ folded.index_select(0, owners)).flatten(0, 1)

        return layer

    def _later_layers(self, rows: Tensor) -> Tensor:
        rows = rows[: len(rows) - (len(rows) - self.reach) % self.steps]  # no frame reads the rest
        for name, kernel, stride in zip(self.names[1:], self.later_kernels, self.strides[1:], strict=True):
            rows = self._activated(convolve(rows, kernel, self.weights.bias(f"{name}.conv"), stride=stride), name)
        return rows

    def _activated(self, rows: Tensor, name: str) -> Tensor:
        if not self.grouped:
            rows = layer_norm(rows, self.weights, f"{name}.layer_norm", eps=NORM_EPS)
        return functional.gelu(rows)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.weights.device)

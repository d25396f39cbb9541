"""The inference pass of wav2vec 2.0, HuBERT and WavLM, over the frames of many recordings with no padding.

It computes what transformers does for each recording alone, without the seconds that importing transformers takes.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from phonascope.encoders.architecture import POSITIONS, Config
from phonascope.encoders.attention import Attention
from phonascope.encoders.convolutions import Convolutions
from phonascope.encoders.layers import OnDevice, Weights, as_kernel, convolve, feed_forward, layer_norm, linear


class Batching(NamedTuple):
    """How work is grouped. It changes speed and memory, and results only by rounding."""

    samples: int  # in a batch, unless one window is longer
    tile: int  # frames that go through the convolutions at once
    attention_slack: float  # see Attention
    rows: int  # frames that go through a feed-forward layer at once


# A CPU gains from staying in its cache, and a GPU from few, large kernels.
BATCHING = {"cpu": Batching(400_000, 128, 1, 400), "cuda": Batching(3_200_000, 2048, 1.5, 10_000)}


class Network:
    """An encoder's weights on a device."""

    def __init__(
        self, config: Config, weights: Weights, device: torch.device, dtype: torch.dtype = torch.float32
    ) -> None:
        self.config, self.device, self.batching = config, device, BATCHING[device.type]
        self.weights = OnDevice(weights, device, dtype)
        self.convolutions = Convolutions(config, self.weights)
        gain, direction = (self.weights[f"{POSITIONS}.parametrizations.weight.original{part}"] for part in "01")
        kernel = direction * (gain / direction.square().sum(dim=(0, 1)).sqrt())
        self.position_kernel = as_kernel(kernel.to(dtype))

    def hidden_states(self, signals: Sequence[np.ndarray]) -> Iterator[Tensor]:
        """Layers 0 to L, each computed when asked for. Shape (frames, width): the signals' frames end to end.

        Layer 0 is the input of the first transformer layer. Layer L is the encoder's output, after any final norm.
        """
        stable, depth = self.config["do_stable_layer_norm"], self.config["num_hidden_layers"]
        rows, lengths = self._frames(signals)
        rows += self._positions(rows, lengths)
        if not stable:
            rows = self._norm(rows, "encoder.layer_norm")
        yield rows
        attend = Attention(self.config, self.weights, lengths, slack=self.batching.attention_slack)
        for index in range(depth):
            rows = self._layer(rows, f"encoder.layers.{index}", attend)
            yield self._norm(rows, "encoder.layer_norm") if stable and index == depth - 1 else rows

    def _frames(self, signals: Sequence[np.ndarray]) -> tuple[Tensor, list[int]]:
        frames = self.convolutions(signals, tile=self.batching.tile)
        rows = torch.cat(frames)
        if self.config["feat_proj_layer_norm"]:
            rows = self._norm(rows, "feature_projection.layer_norm")
        return linear(rows, self.weights, "feature_projection.projection").float(), [len(part) for part in frames]

    def _positions(self, rows: Tensor, lengths: list[int]) -> Tensor:
        """The positional convolution, with enough zeros between recordings that none reaches the next."""
        gap = self.config["num_conv_pos_embeddings"] // 2
        places = torch.from_numpy(np.arange(len(rows)) + gap * np.repeat(np.arange(len(lengths)), lengths))
        places = places.to(self.device)
        spaced = rows.new_zeros(len(rows) + gap * (len(lengths) + 1), rows.shape[1])
        spaced[places + gap] = rows
        bias, groups = self.weights[f"{POSITIONS}.bias"], self.config["num_conv_pos_embedding_groups"]
        return functional.gelu(convolve(spaced, self.position_kernel, bias, groups=groups)[places])

    def _layer(self, rows: Tensor, name: str, attend: Attention) -> Tensor:
        if self.config["do_stable_layer_norm"]:
            rows = rows + attend(self._norm(rows, f"{name}.layer_norm"), f"{name}.attention")
            return rows + self._feed_forward(self._norm(rows, f"{name}.final_layer_norm"), name)
        rows = self._norm(rows + attend(rows, f"{name}.attention"), f"{name}.layer_norm")
        return self._norm(rows + self._feed_forward(rows, name), f"{name}.final_layer_norm")

    def _feed_forward(self, rows: Tensor, name: str) -> Tensor:
        inner, outer = f"{name}.feed_forward.intermediate_dense", f"{name}.feed_forward.output_dense"
        return feed_forward(rows, self.weights, inner, outer, at_once=self.batching.rows)

    def _norm(self, rows: Tensor, name: str) -> Tensor:
        return layer_norm(rows, self.weights, name, eps=self.config["layer_norm_eps"])

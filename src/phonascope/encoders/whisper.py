"""The inference pass of Whisper's encoder, over a recording's own frames.

Whisper was trained on sound that was padded to 30 s. Without that padding a sentence costs a fifteenth as much, and its
mean over time is not mostly silence.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from phonascope.audio.mel import mel_filters
from phonascope.encoders.architecture import RATE, Config
from phonascope.encoders.attention import Attention
from phonascope.encoders.layers import OnDevice, Weights, feed_forward, layer_norm, linear
from phonascope.encoders.network import BATCHING

RANGE = 8  # powers of ten below a recording's loudest bin


class WhisperNetwork:
    """The encoder's weights on a device."""

    def __init__(
        self, config: Config, weights: Weights, device: torch.device, dtype: torch.dtype = torch.float32
    ) -> None:
        self.config, self.device, self.batching = config, device, BATCHING[device.type]
        self.weights = OnDevice(weights, device, dtype)
        filters = mel_filters(rate=RATE, bins=config["n_fft"] // 2 + 1, count=config["num_mel_bins"], scale="slaney")
        self.filters = torch.from_numpy(filters).to(device)
        self.window = torch.hann_window(config["n_fft"], device=device)

    def hidden_states(self, signals: Sequence[np.ndarray]) -> Iterator[Tensor]:
        """Layers 0 to L, as `Network.hidden_states` gives them."""
        frames = self._convolved(self._convolved(list(map(self._log_mel, signals)), "conv1", 1), "conv2", 2)
        rows = torch.cat([part + self.weights["encoder.embed_positions.weight"][: len(part)] for part in frames])
        yield rows
        attend = Attention(self.config, self.weights, list(map(len, frames)), slack=self.batching.attention_slack)
        depth = self.config["num_hidden_layers"]
        for index in range(depth):
            name = f"encoder.layers.{index}"
            rows = attend(self._norm(rows, f"{name}.self_attn_layer_norm"), f"{name}.self_attn").float().add_(rows)
            normed, layers = self._norm(rows, f"{name}.final_layer_norm"), (f"{name}.fc1", f"{name}.fc2")
            rows = feed_forward(normed, self.weights, *layers, at_once=self.batching.rows).float().add_(rows)
            yield self._norm(rows, "encoder.layer_norm") if index == depth - 1 else rows

    def _log_mel(self, signal: np.ndarray) -> Tensor:
        sizes = self.config["n_fft"], self.config["hop_length"]
        spectra = torch.stft(torch.from_numpy(signal).to(self.device), *sizes, window=self.window, return_complex=True)
        levels = (spectra[:, :-1].T.abs().square() @ self.filters).clamp(min=1e-10).log10()
        return (levels.maximum(levels.max() - RANGE) + 4) / 4

    def _convolved(self, recordings: Sequence[Tensor], name: str, stride: int) -> Sequence[Tensor]:
        """A convolution of three taps over each recording's (frames, channels), as one matrix product."""
        patches = [functional.pad(frames, (0, 0, 1, 1)).unfold(0, 3, stride).flatten(1) for frames in recordings]
        return functional.gelu(linear(torch.cat(patches), self.weights, f"encoder.{name}")).split(
            list(map(len, patches))
        )

    def _norm(self, rows: Tensor, name: str) -> Tensor:
        return layer_norm(rows, self.weights, name, eps=self.config["layer_norm_eps"])

"""An encoder from transformers with a linear head on the mean of its last layer or of all, for training."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from phonascope.encoders.architecture import read_config
from phonascope.encoders.checkpoint import load_weights
from phonascope.encoders.convolutions import Convolutions
from phonascope.encoders.layers import OnDevice
from phonascope.encoders.network import BATCHING
from phonascope.encoders.schedule import Head


class Trainable(nn.Module):
    """Its tensors have the bare encoder's names, so that `Network` runs them, beside `head.weight` and `head.bias`."""

    def __init__(
        self, folder: Path, classes: int, *, depth: int | None, freeze_convolutions: bool, head: Head = "last_layer"
    ) -> None:
        super().__init__()
        self.config, self.frozen = read_config(folder), freeze_convolutions
        depth = self.config["num_hidden_layers"] = depth or self.config["num_hidden_layers"]
        # Masking needs `masked_spec_embed`, which some checkpoints lack. LayerDrop acts on a whole pass at once, so
        # its effect would depend on how many recordings fit in memory.
        settings = AutoConfig.from_pretrained(
            folder, num_hidden_layers=depth, mask_time_prob=0.0, mask_feature_prob=0.0, layerdrop=0.0
        )
        settings.gradient_checkpointing = False
        with torch.device("meta"):
            bare = AutoModel.from_config(settings)
        stored = load_weights(folder)
        bare.load_state_dict(
            {name: stored[name].to(torch.float32, copy=True) for name in bare.state_dict()}, assign=True
        )
        self.feature_extractor = bare.feature_extractor.requires_grad_(not freeze_convolutions)
        self.feature_projection, self.encoder = bare.feature_projection, bare.encoder
        self.all_layers, self._earlier_layers = head == "all_layers", list[Tensor]()
        self.head = nn.Linear(self.config["hidden_size"] * (depth if self.all_layers else 1), classes)
        if self.all_layers:
            self.eval()  # dropout would drown how little the last layers differ between voices
            for parameter in self.head.parameters():
                nn.init.zeros_(parameter)
            for name in ("head_centre", "head_scale"):
                self.register_buffer(name, torch.ones(self.head.in_features))
            for layer in self.encoder.layers[:-1]:
                layer.register_forward_hook(
                    lambda _, __, output: self._earlier_layers.append(
                        output[0] if isinstance(output, tuple) else output
                    )
                )

    @torch.no_grad()
    def standardise(self, signals: Sequence[np.ndarray]) -> None:
        """Have the head hear how a voice differs from these, with the same spread in every layer."""
        means = torch.cat([self.means([signal]) for signal in signals])
        spreads = means.var(dim=0).view(-1, self.config["hidden_size"]).mean(dim=1).sqrt().clamp(min=1e-6)
        self.get_buffer("head_centre").copy_(means.mean(dim=0))
        self.get_buffer("head_scale").copy_(spreads.repeat_interleave(self.config["hidden_size"]))

    def forward(self, signals: Sequence[np.ndarray]) -> Tensor:
        """Logits of shape (signals, classes)."""
        means = self.means(signals)
        if self.all_layers:
            means = (means - self.get_buffer("head_centre")) / self.get_buffer("head_scale")
        return self.head(means)

    def means(self, signals: Sequence[np.ndarray]) -> Tensor:
        """Of the layers that the head hears. Frames are padded, never waveforms, which would upset a group norm."""
        device = self.head.weight.device
        with torch.set_grad_enabled(torch.is_grad_enabled() and not self.frozen):
            weights = dict(self.feature_extractor.named_parameters("feature_extractor"))
            convolutions = Convolutions(self.config, OnDevice(weights, device, torch.float32))
            frames = convolutions(signals, tile=BATCHING[device.type].tile)
        padded = nn.utils.rnn.pad_sequence(frames, batch_first=True)
        lengths = torch.tensor([len(part) for part in frames], device=device)[:, None]
        real = torch.arange(padded.shape[1], device=device) < lengths
        projected = self.feature_projection(padded)
        if isinstance(projected, tuple):  # wav2vec 2.0 and WavLM also return their input
            projected = projected[0]
        self._earlier_layers.clear()
        last = self.encoder(projected, attention_mask=real).last_hidden_state
        return torch.cat(
            [(hidden * real[:, :, None]).sum(dim=1) / lengths for hidden in (*self._earlier_layers, last)], 1
        )

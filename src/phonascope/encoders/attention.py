"""Self-attention within each recording of a packed batch."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from phonascope.encoders.architecture import Config
from phonascope.encoders.layers import OnDevice, Weights, linear


class Attention:
    """Attention over rows that hold recordings of `lengths` frames end to end.

    Neighbours are attended together, as one padded block, while the longest is at most `slack` times the shortest.
    """

    def __init__(self, config: Config, weights: OnDevice, lengths: Sequence[int], *, slack: float) -> None:
        self.weights, self.heads = weights, config["num_attention_heads"]
        self.blocks = [_Block(run, weights.device) for run in _similar_runs(lengths, slack)]
        self.distances = _distance_bias(config, weights, max(lengths)) if config["model_type"] == "wavlm" else None

    def __call__(self, rows: Tensor, name: str) -> Tensor:
        rounded = rows.to(self.weights.dtype)
        parts = [linear(rounded, self.weights, f"{name}.{part}_proj").float() for part in "qkv"]
        if self.distances is not None:
            parts.append(self._gates(rows, name))
        sizes = [block.rows for block in self.blocks]
        split = (part.view(len(rows), self.heads, -1).split(sizes) for part in parts)
        attended = [self._attend(*arguments) for arguments in zip(self.blocks, *split, strict=True)]
        return linear(torch.cat(attended).flatten(1), self.weights, f"{name}.out_proj")

    def _attend(
        self, block: "_Block", query: Tensor, key: Tensor, value: Tensor, gates: Tensor | None = None
    ) -> Tensor:
        bias = block.bias
        if self.distances is not None and gates is not None:
            gated = self.distances[:, : block.longest, : block.longest] * block.pad(gates)
            bias = gated if bias is None else gated + bias
        attended = functional.scaled_dot_product_attention(block.pad(query), block.pad(key), block.pad(value), bias)
        return block.unpad(attended)

    def _gates(self, rows: Tensor, name: str) -> Tensor:
        """How strongly each frame and head of WavLM weighs the distance to a key. Shape (rows, heads)."""
        projected = linear(rows.view(len(rows) * self.heads, -1), self.weights, f"{name}.gru_rel_pos_linear")
        first, second = projected.view(len(rows), self.heads, 2, 4).sum(dim=-1).sigmoid().unbind(dim=-1)
        return first * (second * self.weights[f"{name}.gru_rel_pos_const"].view(-1) - 1) + 2


class _Block:
    """Moves neighbouring recordings between (rows, heads, width) and (recordings, heads, longest, width)."""

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        self.rows, self.longest = sum(lengths), max(lengths)
        self.bias = None
        if min(lengths) < self.longest:
            real = torch.arange(self.longest) < torch.tensor(lengths)[:, None]
            self.bias = torch.where(real, 0.0, -math.inf)[:, None, None].to(device)
            self.sources = (real.view(-1).cumsum(dim=0) - 1).to(device)  # padding repeats a last frame
            self.kept = real.view(-1).nonzero()[:, 0].to(device)

    def pad(self, rows: Tensor) -> Tensor:
        return (rows if self.bias is None else rows[self.sources]).unflatten(0, (-1, self.longest)).transpose(1, 2)

    def unpad(self, padded: Tensor) -> Tensor:
        rows = padded.transpose(1, 2).flatten(0, 1)
        return rows if self.bias is None else rows[self.kept]


def _similar_runs(lengths: Sequence[int], slack: float) -> list[list[int]]:
    runs: list[list[int]] = []
    for length in lengths:
        if not runs or not runs[-1][0] <= length <= slack * runs[-1][0]:
            runs.append([])
        runs[-1].append(length)
    return runs


def _distance_bias(config: Config, weights: Weights, frames: int) -> Tensor:
    """WavLM's bias by signed distance, exact when near and logarithmic when far. Shape (heads, frames, frames)."""
    table = weights["encoder.layers.0.attention.rel_attn_embed.weight"]
    side = config["num_buckets"] // 2
    near = side // 2
    offsets = torch.arange(1 - frames, frames)
    distances = offsets.abs()
    octaves = (distances.clamp(min=near) / near).log() / math.log(config["max_bucket_distance"] / near)
    far = (near + octaves * (side - near)).long().clamp(max=side - 1)
    buckets = torch.where(distances < near, distances, far) + side * (offsets > 0)
    return table[buckets.to(table.device)].T.contiguous().unfold(1, frames, 1).flip(1).contiguous()

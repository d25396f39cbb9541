"""Linear layers and layer norms over rows of frames, looked up by their names in a checkpoint."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

Weights = Mapping[str, Tensor]

# PyTorch multiplies with MKL, which is slow on AMD processors. oneDNN is fast on all x86, and fuses what follows.
ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
PACKED_BYTES = 1 << 29  # enough for BASE; jobs side by side share a larger model's mapped file and copy nothing


def linear(rows: Tensor, weights: Weights, name: str, *, gelu: bool = False) -> Tensor:
    """Shape (rows, outputs)."""
    weight, bias = weights[f"{name}.weight"], weights.get(f"{name}.bias")
    if ONEDNN and rows.is_cpu and not torch.is_grad_enabled():  # it has no gradient
        return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "gelu" if gelu else "none", [], "none")
    result = functional.linear(rows, weight, bias)
    return functional.gelu(result) if gelu else result


def packed(weights: Weights) -> dict[str, Tensor]:
    """The same for `linear`, with matrices copied into oneDNN's layout where that is of use and affordable."""
    matrices = {name: tensor for name, tensor in weights.items() if tensor.ndim == 2 and "_embed" not in name}
    size = sum(matrix.nbytes for matrix in matrices.values())
    if not ONEDNN or size > PACKED_BYTES or not all(matrix.is_cpu for matrix in matrices.values()):
        return dict(weights)
    return dict(weights) | {name: torch.ops.mkldnn._reorder_linear_weight(matrices[name], 1024) for name in matrices}


def layer_norm(rows: Tensor, weights: Weights, name: str, *, eps: float) -> Tensor:
    return functional.layer_norm(rows, rows.shape[-1:], weights[f"{name}.weight"], weights[f"{name}.bias"], eps)

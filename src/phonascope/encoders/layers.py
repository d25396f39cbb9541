"""Linear layers and layer norms over rows of frames, looked up by their names in a checkpoint."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

Weights = Mapping[str, Tensor]

# PyTorch multiplies with MKL, which is slow on AMD processors. oneDNN is fast on all x86, and fuses what follows.
ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def product(rows: Tensor, weight: Tensor, bias: Tensor | None, *, gelu: bool = False) -> Tensor:
    """rows @ weight.T + bias, of shape (rows, outputs)."""
    if ONEDNN and rows.is_cpu and not torch.is_grad_enabled():  # it has no gradient
        return torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "gelu" if gelu else "none", [], "none")
    result = functional.linear(rows, weight, bias)
    return functional.gelu(result) if gelu else result


def linear(rows: Tensor, weights: Weights, name: str, *, gelu: bool = False) -> Tensor:
    return product(rows, weights[f"{name}.weight"], weights.get(f"{name}.bias"), gelu=gelu)


def layer_norm(rows: Tensor, weights: Weights, name: str, *, eps: float) -> Tensor:
    return functional.layer_norm(rows, rows.shape[-1:], weights[f"{name}.weight"], weights[f"{name}.bias"], eps)

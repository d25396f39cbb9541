"""Linear layers, convolutions and layer norms over rows of frames, looked up by their names in a checkpoint."""

import re
from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

Weights = Mapping[str, Tensor]

EXACT = re.compile(r"layer_norm|embed_positions|parametrizations|conv_layers\.0\.|rel_")

# PyTorch multiplies dense tensors with MKL, which is slow on AMD processors. oneDNN is fast on all x86.
ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


class OnDevice(dict[str, Tensor]):
    """A checkpoint's tensors, each moved when it is first used, since a pass may stop after a few layers.

    The factors of the large products take `dtype`. Norms, positions and sums stay in float32.
    """

    def __init__(self, stored: Weights, device: torch.device, dtype: torch.dtype) -> None:
        self.stored, self.device, self.dtype = stored, device, dtype

    def __missing__(self, name: str) -> Tensor:
        dtype = torch.float32 if EXACT.search(name) else self.dtype
        return self.setdefault(name, self.stored[name].to(self.device, dtype))

    def bias(self, name: str) -> Tensor | None:
        return self[f"{name}.bias"] if f"{name}.bias" in self.stored else None


def linear(rows: Tensor, weights: OnDevice, name: str) -> Tensor:
    """Shape (rows, outputs), in the type of the weights."""
    weight, bias = weights[f"{name}.weight"].flatten(1), weights.bias(name)
    rows = rows.to(weight.dtype)
    if ONEDNN and rows.is_cpu and rows.dtype == torch.float32 and not torch.is_grad_enabled():  # it has no gradient
        return functional.linear(rows.to_mkldnn(), weight, bias).to_dense()
    return functional.linear(rows, weight, bias)


def as_kernel(weight: Tensor) -> Tensor:
    """A convolution's weight of shape (outputs, inputs, taps), laid out for `convolve`."""
    return weight[:, :, None].contiguous(memory_format=torch.channels_last)


def convolve(rows: Tensor, kernel: Tensor, bias: Tensor | None, *, stride: int = 1, groups: int = 1) -> Tensor:
    """Over rows of (time, channels), without padding. As an image with its channels last, they need no copy."""
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):  # by default cuDNN rounds to 10 bits
        image = functional.conv2d(
            rows.to(kernel.dtype)[None, None].permute(0, 3, 1, 2), kernel, bias, (1, stride), groups=groups
        )
    return image[0, :, 0].T


def feed_forward(rows: Tensor, weights: OnDevice, inner: str, outer: str, *, at_once: int) -> Tensor:
    """Two linear layers with a GELU between them. Few rows at once keep the wide result in the processor's cache."""
    parts = rows.tensor_split(-(-len(rows) // at_once))
    return torch.cat([linear(functional.gelu(linear(part, weights, inner)), weights, outer) for part in parts])


def layer_norm(rows: Tensor, weights: Weights, name: str, *, eps: float) -> Tensor:
    return functional.layer_norm(rows.float(), rows.shape[-1:], weights[f"{name}.weight"], weights[f"{name}.bias"], eps)

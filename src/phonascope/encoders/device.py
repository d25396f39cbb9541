"""Where an encoder runs."""

import logging
import os
from pathlib import Path

import torch

from phonascope.encoders.reference import GPU_GRANTED
from phonascope.errors import PhonascopeError

CPU_INFO = Path("/proc/cpuinfo")

logger = logging.getLogger("phonascope")


def best_device() -> torch.device:
    """A GPU if torch can use one. A job that was granted one does not go on without it."""
    if (fault := _gpu_fault()) and os.environ.get(GPU_GRANTED):
        raise PhonascopeError(
            f"this job was granted a GPU, but torch {torch.__version__} cannot use it: {fault}. Install the build of "
            "torch that fits your driver and card (https://pytorch.org/get-started/locally/); the default one needs a "
            "driver for CUDA 13 and a card newer than the V100. To use the CPU, set CUDA_VISIBLE_DEVICES to nothing"
        )
    logger.debug("device: %s", "cpu" if fault else torch.cuda.get_device_name())
    return torch.device("cpu" if fault else "cuda")


def _gpu_fault() -> str | None:
    if not torch.backends.cuda.is_built():
        return "it is a build for the CPU only"
    try:
        torch.ones(1, device="cuda").add_(1).item()  # a card that is too old is available, but runs no kernel
    except RuntimeError as error:
        return str(error).partition("\n")[0]
    return None


def fastest_type(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware multiplies it itself, which is twice as fast or more; elsewhere it is slower."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = CPU_INFO.exists() and "avx512_bf16" in CPU_INFO.read_text()
    return torch.bfloat16 if native else torch.float32

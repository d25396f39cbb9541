"""A decoded recording."""

import hashlib
from typing import NamedTuple

import numpy as np


class Audio(NamedTuple):
    samples: np.ndarray  # float32, mono; full scale is 1
    rate: int
    note: str | None = None  # what the user should know, such as which channel was taken and why
    container: str | None = None
    codec: str | None = None  # with the bit depth, where it has one


def content_digest(audio: Audio) -> str:
    """The same for these samples at this rate in any lossless container."""
    digest = hashlib.sha256(f"{audio.rate}:".encode())
    digest.update((audio.samples + np.float32(0)).data)  # the sum turns -0 into 0
    return digest.hexdigest()[:32]

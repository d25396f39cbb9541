"""The preprocessed signal itself, for an encoder that is fine-tuned on it."""

from typing import Annotated

import numpy as np
from pydantic import AfterValidator, Field

from phonascope.encoders.architecture import RATE
from phonascope.features.base import Columns, Feature


def _at_encoder_rate(rate: int) -> int:
    if rate != RATE:
        raise ValueError(f"the encoders were trained at {RATE} Hz and cannot take {rate}; remove `rate`")
    return rate


EncoderRate = Annotated[
    int, AfterValidator(_at_encoder_rate), Field(description=f"Sample rate in Hz. The encoders take only {RATE}.")
]


class Waveform(Feature):
    """One column, `frames`, of shape (samples, 1)."""

    rate: EncoderRate = RATE

    @property
    def gives_frames(self) -> bool:
        return True

    def extract(self, signal: np.ndarray) -> Columns:
        return {"frames": signal[:, None]}

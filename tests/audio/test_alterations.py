import tracemalloc

import numpy as np
import pytest
from audio.sounds import voice

from phonascope.alterations.names import CONDITIONS, copy_names
from phonascope.alterations.versions import altered
from phonascope.audio.sound import Audio


@pytest.mark.parametrize("version", [*CONDITIONS, *copy_names(2)])
def test_altering_needs_the_memory_of_a_few_copies_of_the_recording(version):
    long = Audio(np.resize(voice(), 20 * 48000).astype(np.float32), 48000)
    altered(long, version, rate=16000, seed="any")  # imports, and the room's response
    tracemalloc.start()
    altered(long, version, rate=16000, seed="any")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 6 * long.samples.nbytes

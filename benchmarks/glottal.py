"""QCP on every real vowel and sentence, and the feature types that use it, on one core."""

import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import soundfile
from harness import row
from threadpoolctl import threadpool_limits

from phonascope.audio.preprocess import Preprocessing
from phonascope.features.clinical import Clinical
from phonascope.features.glottal_measures import GlottalMeasures
from phonascope.features.mfcc_glottal import MfccGlottal
from phonascope.glottal.qcp import qcp

WHOLE = Preprocessing(silence_db=None)


def measure(corpora: Path) -> list[dict]:
    """Decoding and resampling are not timed."""
    tasks = {
        name: [WHOLE.preprocess(*soundfile.read(path)) for path in sorted((corpora / "svd" / task).glob("*.flac"))]
        for name, task in (("vowels", "a_n"), ("sentences", "phrase"))
    }
    features = [MfccGlottal(type="mfcc_glottal"), GlottalMeasures(type="glottal_measures")]
    with threadpool_limits(1):
        rows = [_timed(f"QCP, {name}", partial(qcp, rate=WHOLE.rate), signals) for name, signals in tasks.items()]
        rows += [_timed(f"{each.type}, vowels", each.extract, tasks["vowels"][::4]) for each in features]
        if find_spec("parselmouth"):
            rows.append(_timed("clinical, vowels", Clinical(type="clinical").extract, tasks["vowels"][::16]))
    return rows


def _timed(work: str, analyse: Callable[[np.ndarray], object], signals: list[np.ndarray]) -> dict:
    analyse(signals[0])  # imports and tables
    start = time.perf_counter()
    for signal in signals:
        analyse(signal)
    seconds = time.perf_counter() - start
    speed = sum(map(len, signals)) / WHOLE.rate / seconds
    note = f"{len(signals)} recordings, {1000 * seconds / len(signals):.1f} ms each, {speed:.0f} times real time"
    return row(f"{work}, one core", seconds, note=note)

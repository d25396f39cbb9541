"""How far a measure moves between two sessions of one voice, as benchmarks/repeatability.py measures it on SVD."""

from typing import NamedTuple


class Limits(NamedTuple):
    pairs: int  # of sessions
    by_measure: dict[str, float]  # nine in ten differences are smaller; of natural logarithms where `by_ratio`


VOWELS = {"f0_hz": 0.34, "cpps_db": 5.66, "hnr_db": 10.67, "jitter_percent": 1.24, "shimmer_percent": 1.01}
LIMITS = {  # by whether the sound is sustained
    True: Limits(36, VOWELS | {"naq": 0.58, "h1h2_db": 17.17}),
    False: Limits(11, {"f0_hz": 0.17, "cpps_db": 1.54}),
}

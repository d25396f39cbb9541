"""The voice measures that clinicians know, from Praat itself. Needs the optional praat-parselmouth (GPL)."""

import numpy as np
import parselmouth
from parselmouth.praat import call

PERIOD_LIMITS = 0.0001, 0.02, 1.3  # shortest and longest in seconds, and the largest ratio between neighbours
AMPLITUDE_RATIO = 1.6
WHOLE = 0, 0  # Praat's time range for all of a sound

JITTERS = {"jitter_local_percent": "local", "jitter_rap_percent": "rap", "jitter_ppq5_percent": "ppq5"}
SHIMMERS = {
    "shimmer_local_percent": "local",
    "shimmer_apq3_percent": "apq3",
    "shimmer_apq5_percent": "apq5",
    "shimmer_apq11_percent": "apq11",
}


def praat_measures(signal: np.ndarray, *, rate: int, f0_range: tuple[float, float]) -> dict[str, float]:
    """f0, jitter, shimmer, HNR and CPPS of at least 0.1 s of sound; NaN where Praat leaves one undefined."""
    sound = parselmouth.Sound(signal.astype(np.float64), rate)
    pitch = call(sound, "To Pitch", 0, *f0_range)
    pulses = call([sound, pitch], "To PointProcess (cc)")  # the two steps of "To PointProcess (periodic, cc)"
    harmonicity = call(sound, "To Harmonicity (cc)", 0.01, f0_range[0], 0.1, 1)

    def shimmer(kind: str) -> float:
        return call([sound, pulses], f"Get shimmer ({kind})", *WHOLE, *PERIOD_LIMITS, AMPLITUDE_RATIO)

    return {
        "f0_hz": call(pitch, "Get quantile", *WHOLE, 0.5, "Hertz"),
        "f0_sd_hz": call(pitch, "Get standard deviation", *WHOLE, "Hertz"),
        **{name: 100 * call(pulses, f"Get jitter ({kind})", *WHOLE, *PERIOD_LIMITS) for name, kind in JITTERS.items()},
        **{name: 100 * shimmer(kind) for name, kind in SHIMMERS.items()},
        "shimmer_local_db": shimmer("local_dB"),
        "hnr_db": call(harmonicity, "Get mean", *WHOLE),
        "cpps_db": _cpps(sound) if np.ptp(signal) > 0 else np.nan,
    }


def _cpps(sound: parselmouth.Sound) -> float:
    """With the settings of the Acoustic Voice Quality Index."""
    cepstrogram = call(sound, "To PowerCepstrogram", 60, 0.002, 5000, 50)
    return call(cepstrogram, "Get CPPS", "no", 0.01, 0.001, 60, 330, 0.05, "Parabolic", 0.001, 0, "Straight", "Robust")

"""Which measures a recording's chain spoils."""

from phonascope.clinical.names import PULSE, SHIMMER

LOSSLESS = ("pcm", "float", "double", "flac", "alac", "wavpack")
CPPS_BAND = 4600  # Hz; it listens up to 5 kHz
MOST_CLIPPED = 0.01


def spoilt_measures(*, codec: str | None, bandwidth: float, clipped: float) -> list[tuple[tuple[str, ...], str]]:
    """Their names, each set with its reason."""
    faults = [
        (bool(codec) and not str(codec).startswith(LOSSLESS), PULSE, "lossy coding changes the pulse's shape"),
        (bandwidth < CPPS_BAND, ("cpps_db",), "the recording lacks the band up to 5 kHz"),
        (clipped > MOST_CLIPPED, (*SHIMMER, *PULSE), "the recording is clipped"),
    ]
    return [(names, reason) for present, names, reason in faults if present]

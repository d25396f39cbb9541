"""The versions that results record."""

import platform
from importlib.metadata import version

PACKAGES = ("phonascope", "numpy", "scipy", "scikit-learn", "soundfile", "soxr", "torch", "transformers", "snakemake")


def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in PACKAGES}

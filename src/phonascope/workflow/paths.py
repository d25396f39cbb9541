"""Where the workflow's files lie, as Snakemake patterns. Everything under `work/` can be made again."""

import re

from phonascope.fingerprints import digest

SYNTHETIC = "work/synthetic/{corpus}/written"
INSPECTION = "work/recordings/{corpus}/{task}/{shard}.parquet"
ENCODER = "work/encoders/{encoder}.json"
FEATURES = "work/features/{corpus}/{feature}/{task}/{shard}.parquet"
CACHE = "work/cache"
GPU_LOCKS = "work/gpus"
BAND = "work/studies/{study}/band/{system}.json"
SWEEP = "work/studies/{study}/sweep/{system}/{filters}.json"
WINNER = "work/studies/{study}/winners/{system}.json"
FOLDS = "work/studies/{study}/folds/{system}/{group}/{first}-{last}"
FOLD_FILES = ("predictions.parquet", "candidates.parquet", "inner_scores.parquet", "fits.json")
REFIT_SCRATCH = "work/studies/{study}/scratch/{model}"
RESULTS = "results/{study}"
RESULT_FILES = ("report.html", "metrics.csv", "predictions.parquet", "candidates.parquet", "study.json", "excluded.csv")
MODEL = "results/{study}/models/{model}"

# Inputs of the first jobs. When either folder is removed, Snakemake takes every result to be current, whatever has
# changed. Its stamp goes with it, and the new stamp makes every job run again.
STAMPS = [".snakemake/begun", "work/begun"]

DEVELOPMENT = "/development"  # after a study's name: its sweep's development corpus


def file_name(text: str) -> str:
    """Users' text as one safe part of a path. Different texts stay different, on any file system."""
    plain = re.sub(r"[^a-z0-9_-]+", "_", text.lower())[:40]
    return text if plain == text else f"{plain}_{digest(text)[:6]}"

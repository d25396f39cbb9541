"""Ten times the size, on synthetic voices: planning, features, training and memory."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from harness import REPORT, ROOT, row, snakemake, timed

from phonascope.corpora.synthetic import Synthetic


def measure(corpora: Path) -> Iterator[dict]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        corpus = Synthetic(format="synthetic", path=folder / "audio", speakers=20_000)
        corpus.write_audio()
        table = pd.DataFrame(
            [(own.source.path, own.speaker, own.diagnoses[0], own.sex, own.age) for own in corpus.recordings()],
            columns=["path", "speaker", "label", "sex", "age"],
        )
        yield from cohorts(table, folder)
        yield long_recording(table.head(30), table.path[30:60], folder / "long")


def study(table: pd.DataFrame, folder: Path, systems: list[str], **settings: object) -> dict:
    folder.mkdir(exist_ok=True)
    table.to_csv(folder / "sheet.csv", index=False)
    return {
        "run": ["large"],
        "corpora": {"large": {"format": "sheet", "path": "sheet.csv"}},
        "studies": {"large": {"corpus": "large", "systems": systems, **settings}},
    }


def cohorts(table: pd.DataFrame, scratch: Path) -> list[dict]:
    rows, feature_seconds, audit_seconds = [], {}, {}
    for size in (2000, 20_000):
        folder, label = scratch / str(size), f"{size:,} recordings"
        config = study(table.head(size), folder, ["mfcc_hier"])
        rows.append(row(f"{label}: dry run", snakemake(folder, config, "--dry-run").seconds))
        features = snakemake(folder, config, "--until", "extract_features")
        feature_seconds[size] = features.seconds
        note = f"{growth(feature_seconds, size)}peak {features.peak_gb:.1f} GB"
        rows.append(row(f"{label}: checks and MFCC features", features.seconds, note=note))
        again = snakemake(folder, config, "--forcerun", "select_cohort", "--until", "select_cohort")
        rest = snakemake(folder, config)
        rows.append(
            row(f"{label}: `mfcc_hier`, 5 folds, model, report", rest.seconds, note=f"peak {rest.peak_gb:.1f} GB")
        )
        audit = timed("-c", REPORT, folder / "results/large")
        audit_seconds[size] = again.seconds + audit.seconds
        note = f"{growth(audit_seconds, size)}peak {max(again.peak_gb, audit.peak_gb):.1f} GB"
        rows.append(row(f"{label}: copies, folds, audit and report", audit_seconds[size], note=note))
        rows.append(row(f"{label}: a rerun with nothing to do", snakemake(folder, config).seconds))

    # The memory of training does not depend on what the features mean, and the real encoder would take half an hour.
    config = study(table, folder, ["gmm_16k", "layers"], folds={"first": 1}, models=False)
    config["features"] = {"layers": {"type": str(ROOT / "benchmarks/random_layers.py")}}
    config["systems"] = {"layers": {"features": ["layers"], "classifier": {"type": "svm_hierarchical", "costs": [1]}}}
    wide = snakemake(folder, config)
    work = f"{label}: one fold of `gmm_16k`, and of SVMs on random features of BASE's shape"
    return [*rows, row(work, wide.seconds, note=f"peak {wide.peak_gb:.1f} GB")]


def growth(seconds: dict[int, float], size: int) -> str:
    return f"{seconds[size] / seconds[2000]:.1f} times the time of 2,000; " if size > 2000 else ""


def long_recording(table: pd.DataFrame, others: pd.Series, folder: Path) -> dict:
    """It is made of `others`, since a recording that holds the cohort's own would be left out as their copy."""
    config = study(table.assign(path=["long.wav", *table.path[1:]]), folder, ["fusion", "glottal_hier", "gmm_16k"])
    voices = np.concatenate([soundfile.read(path, dtype="float32")[0] for path in others])
    soundfile.write(folder / "long.wav", np.resize(voices.repeat(3), 30 * 60 * 48000), 48000)
    run = snakemake(folder, config)
    work = "A 30-minute recording at 48 kHz through `fusion`, `glottal_hier` and `gmm_16k`"
    return row(work, run.seconds, note=f"peak {run.peak_gb:.1f} GB")

"""Both papers' studies from nothing through Snakemake, and their classifiers alone, beside the plain script."""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import plain
import soundfile
import soxr
from harness import REPORT, ROOT, median_of, on_sheet, row, snakemake, timed
from joblib import Parallel, delayed
from sklearn.metrics import roc_auc_score

from phonascope.classifiers.hierarchy import Hierarchy
from phonascope.classifiers.mixtures import MixtureClassifier
from phonascope.classifiers.svm import SearchedSVM
from phonascope.config.load import Config
from phonascope.training.members import read_members

SYSTEMS = ["mfcc_hier", "wav2vec2_base_hier"]


def measure(corpora: Path) -> list[dict]:
    with tempfile.TemporaryDirectory() as scratch:
        return [
            *hierarchical(corpora / "sheets/vowels.csv", Path(scratch, "first")),
            *wideband(corpora / "sheets/phrases.csv", Path(scratch, "second")),
            tenfold_wideband(corpora / "sheets/phrases.csv", Path(scratch, "tenfold")),
        ]


def hierarchical(sheet: Path, folder: Path) -> list[dict]:
    ours = snakemake(folder, on_sheet(sheet, "hierarchical", systems=SYSTEMS))
    seconds, stages, scores = yardstick("hierarchical", sheet)
    found = metrics(folder / "results/hierarchical", "overall", "balanced_accuracy")
    compared = ", ".join(
        f"{group} {system} {found[system, group]:.3f} (plain {scores[f'{group} {system[:-5]}'][2]:.3f})"
        for group in ("female", "male")
        for system in SYSTEMS
    )
    return [
        row("`mfcc_hier` and `wav2vec2_base_hier`, from nothing", ours.seconds, seconds, compared),
        row("Nested SVM search", nested_search(folder), stages["svm"], "same folds and grid"),
        row("Metrics and report of that study", median_of(3, "-c", REPORT, folder / "results/hierarchical").seconds),
    ]


def wideband(sheet: Path, folder: Path) -> list[dict]:
    ours = snakemake(folder, on_sheet(sheet, "wideband"))
    seconds, stages, scores = yardstick("wideband", sheet)
    found = metrics(folder / "results/wideband", "detection", "auc")
    compared = ", ".join(
        f"{found[f'gmm_{rate // 1000}k', 'all']:.3f} (plain {scores[f'auc at {rate}']:.3f})" for rate in plain.WIDEBAND
    )
    return [
        row("The four mixture systems, from nothing", ours.seconds, seconds, f"AUC {compared}"),
        row("Mixture fitting and scoring", mixtures(sheet), stages["gmm"], "same frames and folds"),
        row("Metrics and report of that study", median_of(3, "-c", REPORT, folder / "results/wideband").seconds),
    ]


def tenfold_wideband(sheet: Path, folder: Path) -> dict:
    larger = tenfold(sheet, folder / "audio")
    ours = snakemake(folder, on_sheet(larger, "wideband"))
    used = len(pd.read_parquet(folder / "results/wideband/cohort.parquet"))
    work, note = (
        "The four mixture systems on ten times the audio",
        f"{used:,} recordings: each sentence at six speeds, forwards and backwards",
    )
    return row(work, ours.seconds, yardstick("wideband", larger)[0], note)


def tenfold(sheet: Path, folder: Path) -> Path:
    """A sheet of ten times the audio. Its recordings differ in speed and direction, or they would count as copies.

    None is slowed, which would take away its highest band.
    """
    folder.mkdir(parents=True)
    table = pd.read_csv(sheet).merge(
        pd.Series(np.outer([1, -1], 1.06 ** np.arange(6)).ravel(), name="speed"), how="cross"
    )

    def write(number: int, path: str, speed: float) -> str:
        samples, rate = soundfile.read(sheet.parent / path, dtype="float32")
        played = soxr.resample(samples, rate * abs(speed), rate)[:: int(np.sign(speed))]
        soundfile.write(folder / f"{number}.flac", 0.9 * played, rate)
        return f"{number}.flac"

    table["path"] = Parallel(-1, "threading")(delayed(write)(*each) for each in table[["path", "speed"]].itertuples())
    table.to_csv(folder / "sheet.csv", index=False)
    return folder / "sheet.csv"


def yardstick(study: str, sheet: Path) -> tuple[float, dict, dict]:
    run = timed(ROOT / "benchmarks/plain.py", study, sheet)
    printed = json.JSONDecoder().raw_decode(run.output, run.output.index('{\n "scores"'))[0]
    return run.seconds, printed["seconds"], printed["scores"]


def metrics(results: Path, problem: str, metric: str) -> pd.Series:
    table = pd.read_csv(results / "metrics.csv")
    wanted = (table.problem == problem) & (table.metric == metric) & (table.selection == "nested")
    return table[wanted].set_index(["system", "group"]).value


def nested_search(folder: Path) -> float:
    """What the plain script's `svm` stage does, with its own way of using every core."""
    results, config, jobs = folder / "results/hierarchical", Config({}), []
    for group in ("female", "male"):
        classes = list(config.study("hierarchical").classes)
        members = read_members(results / "cohort.parquet", results / "folds.parquet", group=group, classes=classes)
        for system in map(config.system, SYSTEMS):
            files = {name: sorted(folder.glob(f"work/features/svd/{name}/*/*.parquet")) for name in system.features}
            X = members.inputs(system, files)
            jobs += [(X, members.target, members.speaker_codes, *members.split(fold)) for fold in members.tested]
    start = time.perf_counter()
    Parallel(-1)(delayed(hierarchical_fold)(*job) for job in jobs)
    return time.perf_counter() - start


def hierarchical_fold(
    X: np.ndarray, target: np.ndarray, speakers: np.ndarray, train: np.ndarray, test: np.ndarray
) -> np.ndarray:
    return Hierarchy(SearchedSVM(), SearchedSVM()).fit(X[train], target[train], speakers[train]).predict(X[test])


def mixtures(sheet: Path) -> float:
    """What the plain script's `gmm` stage does, which includes no calibration."""
    table = pd.read_csv(sheet)
    disordered, folds, seconds = (table.label != "healthy").to_numpy(), table.speaker.to_numpy() % 5, 0.0
    for rate in plain.WIDEBAND:
        frames = np.fromiter((plain.mfcc_frames(sheet.parent / path, rate) for path in table.path), object)
        start = time.perf_counter()
        Parallel(-1)(delayed(mixture_fold)(frames, disordered, folds == fold) for fold in range(5))
        seconds += time.perf_counter() - start
    return seconds


def mixture_fold(frames: np.ndarray, disordered: np.ndarray, test: np.ndarray) -> float:
    fitted = MixtureClassifier(inner_folds=0).fit(frames[~test], disordered[~test])
    return roc_auc_score(disordered[test], fitted.decision_function(frames[test]))

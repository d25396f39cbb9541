"""A study's stored results, as arrays that index its cohort."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from phonascope.corpora.speakers import speaker_codes
from phonascope.metrics.intervals import widening_for
from phonascope.metrics.names import DISORDERED


@dataclass(frozen=True)
class Answers:
    """What one system said in one group's test folds. Every array has a row per prediction; classes are indices."""

    rows: np.ndarray  # in the cohort
    repeat: np.ndarray
    fold: np.ndarray
    truth: np.ndarray
    predicted: np.ndarray
    detected: np.ndarray  # taken for another class than the first
    score: np.ndarray | None = None
    disorder: np.ndarray | None = None  # the second stage's answer
    probabilities: np.ndarray | None = None  # shape (predictions, classes)
    above_threshold: np.ndarray | None = None
    healthy_percentile: np.ndarray | None = None

    @cached_property
    def folds(self) -> list[np.ndarray]:
        """The positions of each fold's predictions."""
        key = self.repeat * (self.fold.max(initial=0) + 1) + self.fold
        return [np.flatnonzero(key == value) for value in np.unique(key)]

    def where(self, keep: np.ndarray) -> "Answers":
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(self, **{name: array[keep] for name, array in arrays.items() if array is not None})


class Results:
    """The files in `results/<study>/` that training leaves behind."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.study: dict[str, Any] = json.loads((folder / "study.json").read_text(encoding="utf-8"))
        self.classes: list[str] = self.study["classes"]
        self.control: str | None = self.study["control"]
        self.recordings = self.read("cohort")
        self.cohort = (
            _by_unit(self.recordings) if self.study.get("unit", "recording") != "recording" else self.recordings
        )
        self.labels = self.class_indices(self.cohort.label)
        self.speakers = pd.factorize(np.array(speaker_codes(list(self.cohort.speaker.astype(str)))))[0]
        self.sexes = pd.factorize(self.cohort.sex)[0]  # -1 where unknown
        self.ages = self.cohort.age.astype(float).to_numpy()
        dates = pd.to_datetime(self.cohort.date, format="ISO8601", utc=True)
        self.days = (dates - pd.Timestamp(0, tz="UTC")).dt.days.to_numpy(float)
        self._recordings = pd.Index(self.cohort.recording)

    def read(self, name: str, columns: list[str] | None = None) -> pd.DataFrame:
        return pd.read_parquet(self.folder / f"{name}.parquet", columns=columns)

    def read_folds(self) -> pd.DataFrame:
        """With a row for each of `cohort`'s that a fold tests."""
        folds = self.read("folds")
        if self.cohort is self.recordings:
            return folds
        return folds.assign(
            recording=folds.recording.map(self.recordings.set_index("recording").unit)
        ).drop_duplicates()

    def rows(self, recordings: pd.Series) -> np.ndarray:
        return self._recordings.get_indexer(pd.Index(recordings))

    def class_indices(self, names: pd.Series) -> np.ndarray:
        return pd.Index(self.classes).get_indexer(pd.Index(names))

    def count_speakers(self, rows: np.ndarray) -> int:
        return len(np.unique(self.speakers[rows]))

    @cached_property
    def predictions(self) -> dict[tuple[str, str], Answers]:
        """The nested predictions by system and group, in the study's order."""
        by_system = dict(self.answers(self.read("predictions")))
        order = [(system, group) for group in self.study["groups"] for system in self.study["systems"]]
        return {key: by_system[key] for key in order if key in by_system}

    @cached_property
    def tested(self) -> np.ndarray:
        """The cohort's rows that have a prediction."""
        return np.unique(np.concatenate([answers.rows for answers in self.predictions.values()]))

    @cached_property
    def widening(self) -> float:
        (_, group), answers = next(iter(self.predictions.items()))
        tested, folds = len(answers.rows) / len(answers.folds), len(np.unique(answers.fold))
        trained = (self.cohort.group == group).sum() - tested
        return widening_for(folds=folds, test_to_training=tested / max(trained, 1))

    @property
    def problems(self) -> dict[str, list[str]]:
        """The names of each problem's classes."""
        problems = {"overall": self.classes}
        if self.control is not None:
            problems["detection"] = [self.control, DISORDERED]
            if len(self.classes) > 2:
                problems["disorder"] = self.classes[1:]
        return problems

    @cached_property
    def diagnoses(self) -> dict[str, np.ndarray]:
        """The cohort's rows for each diagnosis outside the control class. A recording may have several."""
        patients = self.cohort[self.cohort.label != self.control]
        names = patients.diagnosis.fillna(patients.label).str.split("; ").explode()
        return {str(name): np.unique(rows) for name, rows in names.groupby(names).groups.items() if name}

    def answers(self, table: pd.DataFrame) -> Iterator[tuple[tuple[str, str], Answers]]:
        """Split a table with the columns of `predictions.parquet` by system and group."""
        shares = [f"p_{name}" for name in self.classes]
        for (system, group), part in table.groupby(["system", "group"], sort=False):
            whole = set(part.columns[part.notna().all()])
            rows, predicted = self.rows(part.recording), self.class_indices(part.predicted)
            answers = Answers(
                rows=rows,
                repeat=part["repeat"].to_numpy(int),
                fold=part.fold.to_numpy(int),
                truth=self.labels[rows],
                predicted=predicted,
                detected=part.detected.to_numpy(bool) if "detected" in whole else predicted > 0,
                score=part.score.to_numpy(float) if "score" in whole else None,
                disorder=self.class_indices(part.predicted_disorder) if "predicted_disorder" in whole else None,
                probabilities=part[shares].to_numpy(float) if whole.issuperset(shares) else None,
                above_threshold=part.above_threshold.to_numpy(bool) if "above_threshold" in whole else None,
                healthy_percentile=part.healthy_percentile.to_numpy(float) if "healthy_percentile" in whole else None,
            )
            yield (str(system), str(group)), answers


def _by_unit(recordings: pd.DataFrame) -> pd.DataFrame:
    """A unit is described by its recording of the first task, and by which tasks it has."""
    units = recordings.sort_values("task", kind="stable").drop_duplicates("unit").sort_index()
    tasks = recordings.groupby("unit").task.agg(lambda own: " and ".join(sorted(set(own.dropna()))))
    described = {"recording": units.unit} | ({"column:task": units.unit.map(tasks)} if "column:task" in units else {})
    return units.assign(**described).reset_index(names="stored_row")

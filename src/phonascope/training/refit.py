"""Fit a system on all of a group's recordings, and save it with its cross-validated scores."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from phonascope.audio.traits import Traits
from phonascope.classifiers.answers import threshold_for
from phonascope.classifiers.views import Covariates
from phonascope.clinical.names import MEANINGS, NAMES
from phonascope.clinical.peers import Peers
from phonascope.features.measure_table import read_measures
from phonascope.models.experience import Experience
from phonascope.models.familiarity import Familiarity
from phonascope.models.model import Card, Model
from phonascope.models.percentiles import HealthyScores
from phonascope.numerics.means import balanced_accuracy
from phonascope.numerics.ranking import auc
from phonascope.ratings.raters import Rater
from phonascope.systems.system import System
from phonascope.tables import read_json, read_tables
from phonascope.training.members import Members
from phonascope.versions import versions


def refit(
    system: System,
    members: Members,
    files: Mapping[str, Sequence[str]],
    folder: Path,
    *,
    predictions: Sequence[str],
    band: str,
    cohort: str,
    measures: Sequence[str] = (),
    card: Mapping[str, Any],
    leave_out_tested: bool,
    seed: int,
) -> None:
    """`card` holds what the plan knows of the model's card. A test set stays out, so that its scores hold."""
    scratch, sensitivity = folder / "scratch", card["sensitivity"]
    rows = members.split((0, 0))[0] if leave_out_tested else np.arange(len(members.target))
    target, speakers = members.target[rows], members.speaker_codes[rows]
    X = members.inputs(system, files)[rows]
    fitted = system.fit(X, target, speakers, seed=seed, scratch=scratch, has_control=bool(sensitivity))
    heard = read_json(band)
    counts = {name: len(set(speakers[target == index])) for index, name in enumerate(card["classes"])}
    complete = Card(
        **card,
        **heard["groups"][card["group"]],
        threshold=None if isinstance(fitted, Rater) else sensitivity and threshold_for(sensitivity, fitted, target),
        training_speakers=counts or {"all": len(set(speakers))},
        validation=_validation(predictions, card["classes"], has_auc=bool(sensitivity) or target.max() == 1),
        notes=[*heard["notes"], *fitted.notes_],
        versions=versions(),
    )
    trained = np.isin(members.owners, rows)
    known = _cohort_rows(cohort, np.array(members.heard["recording"], object)[trained])
    ages, is_healthy = [age for age in known["age"] if age is not None], (target == 0) & bool(sensitivity)
    held_out = np.full(len(rows), np.nan) if isinstance(fitted, Rater) else fitted.held_out_margins()
    healthy_recordings = (members.target[members.owners[trained]] == 0) & bool(sensitivity)
    experience = Experience(
        familiarity=Familiarity.learned(np.stack(known["traits"]), fitted, X, speakers),
        healthy=HealthyScores.among(held_out, members.covariates.of(rows), is_healthy),
        tasks=sorted(set(filter(None, known["task"]))) or list(filter(None, [card["task"]])),
        sexes=sorted(set(known["sex"])) if all(known["sex"]) else [],
        ages=[min(ages), max(ages)] if ages else [],
        contents=known["content"],
        sketches=known["sketch"],
        peers=_peers(known, healthy_recordings, read_measures(cohort, measures)) if measures else None,
    )
    Model(complete, system, fitted, experience).save(folder)
    shutil.rmtree(scratch, ignore_errors=True)


def _peers(known: Mapping[str, list[Any]], healthy: np.ndarray, measures: Mapping[str, np.ndarray]) -> Peers | None:
    if not healthy.any() or set(measures) != set(NAMES):
        return None
    rows = np.flatnonzero(healthy)
    return Peers.among(
        [known["speaker"][row] for row in rows],
        Covariates.known(known["age"], known["sex"]).of(rows),
        np.array([Traits(*known["traits"][row]).sustained for row in rows]),
        {name: measures[name][np.array(known["place"])[rows]] for name in MEANINGS},
    )


def _cohort_rows(cohort: str, recordings: np.ndarray) -> dict[str, list[Any]]:
    table = read_tables([cohort], ["recording", "speaker", "task", "sex", "age", "content", "traits", "sketch"])
    position = {recording: row for row, recording in enumerate(table["recording"].to_pylist())}
    table = table.take(places := [position[recording] for recording in recordings])
    arrays = {name: list(table[name].to_numpy()) for name in ("traits", "sketch")}
    return table.drop_columns(list(arrays)).to_pydict() | arrays | {"place": places}


def _validation(predictions: Sequence[str], classes: Sequence[str], *, has_auc: bool) -> dict[str, Any]:
    """The study's main scores. They are not read from `metrics.csv`, or a new system would refit every model."""
    table = read_tables(predictions).to_pydict()
    places = np.unique(np.column_stack([table["repeat"], table["fold"]]), axis=0, return_inverse=True)[1]
    folds, score = [np.flatnonzero(places == place) for place in range(places.max() + 1)], np.array(table["score"])
    method = f"mean over {len(folds)} outer folds, with nested selection"
    if not classes:
        errors = np.abs(score - table["label"])
        return {"method": method, "mae": round(float(np.mean([errors[fold].mean() for fold in folds])), 4)}
    truth, predicted = (np.array([classes.index(name) for name in table[column]]) for column in ("label", "predicted"))
    areas = [area for fold in folds if not np.isnan(area := auc(truth[fold] > 0, score[fold]))]
    return {
        "method": method,
        "balanced_accuracy": round(float(balanced_accuracy(truth, predicted, folds=folds)), 4),
        "auc": round(float(np.mean(areas)), 4) if has_auc and areas else None,
    }

"""The log-likelihood-ratio classifier of Martínez, Ribas and Lleida."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from phonascope.classifiers import gaussians
from phonascope.classifiers.base import Classifier
from phonascope.classifiers.sampling import speaker_splits
from phonascope.errors import PhonascopeError

CALIBRATION_FRAMES_PER_COMPONENT = 500
SCORING_FRAMES = 8192


class MixtureClassifier(Classifier):
    """One diagonal Gaussian mixture a class. A recording's class score is its frames' mean log-likelihood.

    `X` holds one array of shape (frames, width) a recording. No variance falls below `variance_floor` times that
    of the class's frames. A class with more than `max_frames` frames is thinned evenly. Probabilities are
    calibrated with lighter mixtures on `inner_folds` speaker-disjoint folds; 0 goes without.
    """

    takes_frames = True

    def __init__(
        self,
        *,
        gaussians: int = 16,
        variance_floor: float = 1e-3,
        tolerance: float = 1e-3,
        max_steps: int = 200,
        max_frames: int = 500_000,
        inner_folds: int = 3,
        seed: int = 0,
    ) -> None:
        self.gaussians = gaussians
        self.variance_floor = variance_floor
        self.tolerance = tolerance
        self.max_steps = max_steps
        self.max_frames = max_frames
        self.inner_folds = inner_folds
        self.seed = seed

    def learn(self, X: Any, target: np.ndarray, speakers: np.ndarray) -> np.ndarray:
        _require_frames(X, width=np.shape(X[0])[-1])
        classes = range(len(self.classes_))
        fits = [self._fit([X[row] for row in np.flatnonzero(target == index)]) for index in classes]
        self.mixtures_ = [mixture for mixture, _ in fits]
        if not all(converged for _, converged in fits):
            self.notes_.append(f"A mixture did not converge in {self.max_steps} steps; raise `max_steps`.")
        held_out = np.full((len(target), len(classes)), np.nan)
        splits = speaker_splits(target, speakers, count=self.inner_folds, seed=self.seed) if self.inner_folds else []
        for train, test in splits:
            if len(np.unique(target[train])) == len(classes):
                rough = [self._fit([X[row] for row in train[target[train] == i]], rough=True)[0] for i in classes]
                held_out[test] = _mean_log_likelihoods(rough, [X[row] for row in test])
        return held_out

    def class_scores(self, X: Any) -> np.ndarray:
        _require_frames(self.checked(X), width=len(self.mixtures_[0]["centre"]))
        return _mean_log_likelihoods(self.mixtures_, X)

    def _fit(self, recordings: Sequence[np.ndarray], *, rough: bool = False) -> tuple[dict[str, np.ndarray], bool]:
        limit = CALIBRATION_FRAMES_PER_COMPONENT * self.gaussians if rough else self.max_frames
        stride = -(-sum(map(len, recordings)) // limit)
        frames = np.concatenate([whole[index % stride :: stride] for index, whole in enumerate(recordings)])
        if len(frames) < self.gaussians or not np.isfinite(frames).all():
            raise PhonascopeError(f"{self.gaussians} Gaussians need as many finite frames; a class has {len(frames)}")
        # Centred, so that x² keeps its precision in float32.
        centre = frames.mean(axis=0, dtype=float).astype(frames.dtype)
        expanded = gaussians.with_squares(frames - centre)
        floor = self.variance_floor * np.maximum(expanded[:, frames.shape[1] :].mean(axis=0), 1e-12)
        mixture = gaussians.rough_start(expanded, components=self.gaussians, floor=floor, seed=self.seed)
        converged = False
        if not rough:
            limits: dict[str, Any] = {"floor": floor, "max_steps": self.max_steps}
            if len(expanded) > 3 * gaussians.ROUGH_FRAMES_PER_COMPONENT * self.gaussians:
                # Neighbouring frames overlap, so a third of them does most of the work of all.
                mixture, _ = gaussians.refine(mixture, expanded[::3].copy(), tolerance=3 * self.tolerance, **limits)
            mixture, converged = gaussians.refine(mixture, expanded, tolerance=self.tolerance, **limits)
        return {"centre": centre, **mixture._asdict()}, converged


def _require_frames(recordings: Sequence[np.ndarray], *, width: int) -> None:
    for shape in map(np.shape, recordings):
        if shape[1:] != (width,) or not shape[0]:
            raise PhonascopeError(f"each recording must be an array of shape (frames, {width}), not {shape}")


def _mean_log_likelihoods(mixtures: Sequence[dict[str, np.ndarray]], recordings: Sequence[np.ndarray]) -> np.ndarray:
    lengths = np.array([len(frames) for frames in recordings])
    starts = np.cumsum(lengths) - lengths
    scores = np.empty((len(recordings), len(mixtures)))
    for rows in np.split(np.arange(len(recordings)), np.flatnonzero(np.diff(starts // SCORING_FRAMES)) + 1):
        frames = np.concatenate([recordings[row] for row in rows])
        for index, stored in enumerate(mixtures):
            mixture = gaussians.Mixture(stored["weights"], stored["means"], stored["variances"])
            likelihoods = gaussians.log_likelihoods(mixture, gaussians.with_squares(frames - stored["centre"]))
            scores[rows, index] = np.add.reduceat(likelihoods, starts[rows] - starts[rows[0]], dtype=float)
    return scores / lengths[:, None]

"""Detect a disorder first, then tell the disorders apart."""

from typing import Any

import numpy as np

from phonascope.classifiers.base import Classifier, margins
from phonascope.errors import PhonascopeError


class Hierarchy(Classifier):
    """Two classifiers, each fitted and tuned on its own problem. The first class in sorted order is the control.

    The stages are fitted in place.
    """

    def __init__(self, detection: Classifier, disorder: Classifier) -> None:
        self.detection = detection
        self.disorder = disorder

    def learn(self, X: Any, target: np.ndarray, speakers: np.ndarray) -> np.ndarray:
        if len(self.classes_) < 3:
            raise PhonascopeError("a hierarchy needs three classes or more; with two, use its first stage alone")
        patients = np.flatnonzero(target)
        self.detection.fit(X, (target > 0).astype(int), speakers)
        self.disorder.fit(X[patients], target[patients], speakers[patients])
        self.notes_ += [f"Stage 1: {note}" for note in self.detection.notes_]
        self.notes_ += [f"Stage 2: {note}" for note in self.disorder.notes_]
        return _joined(self.detection.held_out_margins(), np.zeros((len(target), len(self.classes_) - 1)))

    def class_scores(self, X: Any) -> np.ndarray:
        return _joined(margins(self.detection.class_scores(X)), self.disorder.class_scores(X))

    def choices(self) -> list[dict[str, Any]]:
        return self.detection.choices() + self.disorder.choices()

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        detected = self.detection.probabilities(np.column_stack([scores[:, 0], margins(scores)]))
        return np.hstack([detected[:, :1], detected[:, 1:] * self.disorder.probabilities(scores[:, 1:])])


def _joined(detection: np.ndarray, disorders: np.ndarray) -> np.ndarray:
    """Scores in which the best disorder beats the control class by exactly the first stage's margin."""
    behind_best = disorders - disorders.max(axis=1, keepdims=True)
    return np.column_stack([np.zeros(len(detection)), detection[:, None] + behind_best])

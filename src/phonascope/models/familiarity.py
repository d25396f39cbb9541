"""Whether a recording is like any that a model learned from. If it is not, the model's answer means nothing."""

from typing import Any, NamedTuple

import numpy as np

from phonascope.audio.traits import SPEECH_CHANGE_DB, Traits
from phonascope.classifiers.answers import Estimator, first_stage
from phonascope.classifiers.kernel_machine import KernelMachine

MOST_IN_TRAINING = 0.1  # a kind of sound that is commoner among the training recordings is a part of their task
LEAST_DISTANCE = 3  # two recordings picked at random lie 2 apart
DISTANCE_MARGIN = 1.1  # beyond the most remote training recording
SMALL_SAMPLE = 30  # divided by the training recordings, it adds to that: a few do not show how remote a voice can be
MOST_MEASURED = 2000  # training recordings

UNLIKE = "unlike the training recordings"
KINDS = {
    "tone": "it sounds like a tone or a hum, whose pitch never moves",
    "instrument": "it sounds like an instrument, which holds its pitch more exactly than a voice can",
    "noise": "it sounds like noise, with neither a pitch nor formants",
    "melody": "it sounds like a melody",
    "sustained": "it is one sustained sound, but the model learned from running speech",
    "speech": "it changes as running speech does, but the model learned from sustained sounds",
}
REMOTE = "none of them sounds like it; check that it is a voice, and of the same task"


def kinds_of(traits: Traits) -> list[str]:
    """The keys of KINDS that fit a sound, the most telling first."""
    moves = not traits.sustained
    # Speech of few different sounds, or through a noise suppressor, changes little but keeps its intonation.
    may_be_speech = traits.change > 0.75 * SPEECH_CHANGE_DB and traits.wander > 50
    fitting = {
        "tone": traits.fixed_pitch > max(0.4, 0.85 * traits.held_pitch),
        # A spectrum with more relief than formants give is of a few partials, and needs less proof.
        "instrument": traits.wander < (4 if traits.relief > 11 else 2),
        "noise": not moves and traits.relief < 2 and traits.held_pitch < 0.25,
        "melody": moves and traits.held_pitch > 0.5,
        "sustained": not moves and not may_be_speech,
        "speech": moves,
    }
    return [kind for kind in KINDS if fitting[kind]]


class Familiarity(NamedTuple):
    foreign: list[str]  # the kinds of sound that the model did not learn from
    reach: float | None  # of an SVM: the greatest distance from its training recordings that it answers at

    @classmethod
    def learned(cls, traits: np.ndarray, classifier: Estimator, X: Any, speakers: np.ndarray) -> "Familiarity":
        """From the training recordings' traits, a row each, and the classifier that was fitted to `X`."""
        kinds = [kind for row in traits for kind in kinds_of(Traits(*row))]
        foreign = [kind for kind in KINDS if kinds.count(kind) <= MOST_IN_TRAINING * len(traits)]
        if not (svm := _first_svm(classifier)):
            return cls(foreign, None)
        rows = np.arange(len(speakers))[:: len(speakers) // MOST_MEASURED + 1]
        distances = svm.distances(X[rows], without=speakers[rows, None] == speakers[svm.support_rows_])
        margin = DISTANCE_MARGIN + SMALL_SAMPLE / len(speakers)
        return cls(foreign, max(LEAST_DISTANCE, margin * float(distances.max())))

    def objection_to(self, traits: Traits) -> str | None:
        return next((f"{UNLIKE}: {KINDS[kind]}" for kind in kinds_of(traits) if kind in self.foreign), None)

    def objections(self, classifier: Estimator, X: Any) -> list[str | None]:
        """To each recording, for its features."""
        if self.reach is None or not (svm := _first_svm(classifier)):
            return [None] * len(X)
        return [f"{UNLIKE}: {REMOTE}" if distance > self.reach else None for distance in svm.distances(X)]


def _first_svm(classifier: Estimator) -> KernelMachine | None:
    return first if isinstance(first := first_stage(classifier), KernelMachine) else None

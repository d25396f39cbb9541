"""From held-out class scores to probabilities."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax


def fit_calibration(scores: np.ndarray, target: np.ndarray) -> tuple[float, np.ndarray]:
    """The slope and offsets for which softmax(slope * scores + offsets) best predicts `target`.

    `scores` has shape (recordings, classes), and `target` indexes its columns. With two classes this is Platt's
    method. His softened targets keep a small, cleanly separated sample from giving certainty.
    """
    classes = scores.shape[1]
    centred = scores - scores.mean(axis=1, keepdims=True)
    spread = float(centred.std()) or 1.0
    standard = centred / spread
    soft = (np.eye(classes) * np.bincount(target, minlength=classes) + 1)[target]
    soft /= soft.sum(axis=1, keepdims=True)

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(parameters[0] * standard + parameters[1:], axis=1)
        error = np.exp(logs) - soft
        return -(soft * logs).sum(), np.append((error * standard).sum(), error.sum(axis=0))

    bounds = [(0, None)] + [(None, None)] * classes  # a negative slope would turn noise into a reversed ranking
    best = minimize(loss, np.zeros(classes + 1), jac=True, bounds=bounds).x
    return float(best[0] / spread), best[1:]

"""A diagonal Gaussian mixture, fitted by expectation-maximisation in cache-sized blocks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

BLOCK = 2048
ROUGH_FRAMES_PER_COMPONENT = 400
KMEANS_STEPS = 4


class Mixture(NamedTuple):
    weights: np.ndarray  # (components,)
    means: np.ndarray  # (components, width)
    variances: np.ndarray  # (components, width)


def with_squares(frames: np.ndarray) -> np.ndarray:
    """[x, x²], in which a diagonal Gaussian's log-density is linear."""
    both = np.empty((len(frames), 2 * frames.shape[1]), frames.dtype)
    both[:, : frames.shape[1]] = frames
    np.square(frames, out=both[:, frames.shape[1] :])
    return both


def log_likelihoods(mixture: Mixture, expanded: np.ndarray) -> np.ndarray:
    """The log-density of each row of `with_squares(frames)`."""
    return np.concatenate([likelihood for _, _, likelihood in _expectations(mixture, expanded)])


def refine(
    mixture: Mixture, expanded: np.ndarray, *, floor: np.ndarray, tolerance: float, max_steps: int, parts: int = 8
) -> tuple[Mixture, bool]:
    """EM from `mixture`, until a pass gains under `tolerance` in mean log-likelihood. Also tells whether it did.

    From the second pass on, the mixture is updated after each of the `parts` of the frames (incremental EM), which
    needs fewer passes. One part is the classic algorithm.
    """
    pieces, previous = np.array_split(expanded, min(parts, -(-len(expanded) // BLOCK))), -np.inf
    counts = np.zeros((len(pieces), len(mixture.weights)))
    sums = np.zeros((*counts.shape, expanded.shape[1]))
    for step in range(max_steps):
        total = 0.0
        for index, piece in enumerate(pieces):
            counts[index], sums[index] = 0, 0
            for block, responsibilities, likelihood in _expectations(mixture, piece):
                counts[index] += responsibilities.sum(axis=1)
                sums[index] += responsibilities @ block
                total += float(likelihood.sum(dtype=float))
            if step or index == len(pieces) - 1:
                mixture = _maximised(counts.sum(axis=0), sums.sum(axis=0), floor)
        if abs(total / len(expanded) - previous) < tolerance:
            return mixture, True
        previous = total / len(expanded)
    return mixture, False


def rough_start(expanded: np.ndarray, *, components: int, floor: np.ndarray, seed: int) -> Mixture:
    """k-means++ and loose EM on a sample, so that the passes over every frame start near an optimum."""
    random = np.random.default_rng(seed)
    sample = expanded[np.sort(random.permutation(len(expanded))[: ROUGH_FRAMES_PER_COMPONENT * components])]
    frames, squares = np.hsplit(sample, 2)
    norms = squares.sum(axis=1)

    def distances(centres: np.ndarray) -> np.ndarray:
        return (norms - 2 * centres @ frames.T + (centres**2).sum(axis=1)[:, None]).clip(1e-12)

    centres = frames[random.integers(len(frames), size=1)]
    nearest = distances(centres)[0].astype(float)
    while len(centres) < components:
        centres = np.vstack([centres, frames[random.choice(len(frames), p=nearest / nearest.sum())]])
        nearest = np.minimum(nearest, distances(centres[-1:])[0])
    for _ in range(KMEANS_STEPS):
        members = np.eye(components, dtype=sample.dtype)[distances(centres).argmin(axis=0)].T
        mixture = _maximised(members.sum(axis=1, dtype=float), (members @ sample).astype(float), floor)
        centres = mixture.means.astype(sample.dtype)
    return refine(mixture, sample, floor=floor, tolerance=3e-2, max_steps=50, parts=3)[0]


def _expectations(mixture: Mixture, expanded: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Each block, its responsibilities (components, frames) and its frames' log-likelihoods."""
    weights, means, variances = mixture
    slopes = np.hstack([means / variances, -0.5 / variances]).astype(expanded.dtype)
    offsets = np.log(weights) - 0.5 * (means**2 / variances + np.log(2 * np.pi * variances)).sum(axis=1)
    offsets = offsets.astype(expanded.dtype)[:, None]
    for start in range(0, len(expanded), BLOCK):
        block = expanded[start : start + BLOCK]
        joint = slopes @ block.T
        joint += offsets
        peak = joint.max(axis=0)
        joint -= peak
        np.exp(np.maximum(joint, -40, out=joint), out=joint)  # denormal numbers are slow
        total = joint.sum(axis=0)
        joint /= total
        yield block, joint, peak + np.log(total)


def _maximised(counts: np.ndarray, sums: np.ndarray, floor: np.ndarray) -> Mixture:
    counts = counts + 1e-10
    means, squares = np.hsplit(sums / counts[:, None], 2)
    return Mixture(counts / counts.sum(), means, np.maximum(squares - means**2, floor))

"""The space in which a view's recordings are compared: z-scores, less what rooms and microphones change."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, get_blas_funcs, get_lapack_funcs

from phonascope.classifiers.views import Views
from phonascope.numerics.scaling import scaling, z_scores


class Space(NamedTuple):
    scale: np.ndarray  # from `scaling`
    whitening: np.ndarray | None  # (width, width), where there were altered copies to learn it from

    def place(self, matrix: np.ndarray) -> np.ndarray:
        scores = z_scores(matrix, self.scale)
        return scores if self.whitening is None else scores @ self.whitening.astype(scores.dtype, copy=False)


def fit_space(views: Views, name: str) -> tuple[Space, np.ndarray]:
    """The space of one view, and in it the recordings followed by their copies.

    A direction in which copies stray from their originals by a mean square `m` shrinks by 1 / sqrt(1 + m). The result
    is scaled back to a mean variance of 1, so that gamma means what it does without copies.
    """
    count, matrix = len(views), views.with_copies(name)
    scale = scaling(matrix[:count])
    scores = z_scores(matrix, scale)
    if not views.copies:
        return Space(scale, None), scores
    strays = scores[count:] - np.tile(scores[:count], (len(views.copies), 1))
    squares = strays.T @ strays / len(strays) + np.eye(matrix.shape[1], dtype=scores.dtype)
    # Routines for triangular matrices take half the time of general ones.
    invert, multiply = get_lapack_funcs("trtri", [scores]), get_blas_funcs("trmm", [scores])
    whitening, _ = invert(cholesky(squares.T, overwrite_a=True, check_finite=False), overwrite_c=True)
    placed = multiply(1, whitening, scores.T, trans_a=True, overwrite_b=True).T
    spread = np.sqrt(placed[:count].var(axis=0).mean()) or 1
    return Space(scale, np.ascontiguousarray(whitening / spread)), placed / spread

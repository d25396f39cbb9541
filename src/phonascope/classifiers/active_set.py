"""A small SVM's exact solution in a few linear solves, which take less time than scikit-learn's checks of its input.

This is the primal-dual active set method (Hintermüller, Ito and Kunisch, 2002). It may fail to settle.
"""

import numpy as np
from scipy.linalg.lapack import dposv

MOST_RECORDINGS = 400  # beyond this, libsvm is the faster
MOST_GUESSES = 15


def solve_by_guessing(
    kernel: np.ndarray, signs: np.ndarray, bounds: np.ndarray, *, start: np.ndarray
) -> tuple[np.ndarray, float] | None:
    """The signed dual coefficients and the intercept, or None if they were not found.

    It guesses which coefficients are 0, which are at their bound and which are free, solves for the free ones, and
    corrects the guess until that fulfils the conditions of the optimum. `start` has the coefficients of the first
    guess, as shares of their bounds.
    """
    if len(signs) > MOST_RECORDINGS:
        return None
    bound, free = start >= 1, (start > 0) & (start < 1)
    wanted = np.ones((len(signs), 2))
    for _ in range(MOST_GUESSES):
        rows, duals = np.flatnonzero(free), np.where(bound, signs * bounds, 0)
        if not len(rows):
            return None
        wanted[:, 0] = signs - kernel @ duals
        _, solved, singular = dposv(kernel.take(rows, 0).take(rows, 1).T, wanted[rows], overwrite_a=True)
        if singular:
            return None
        intercept = (solved[:, 0].sum() + duals.sum()) / solved[:, 1].sum()  # so that the coefficients sum to 0
        duals[rows] = solved[:, 0] - intercept * solved[:, 1]
        sizes, inside_margin = duals * signs, signs * (kernel @ duals + intercept) < 1
        now_free = np.where(free, (sizes > 0) & (sizes <= bounds), inside_margin != bound)
        if (now_free == free).all():
            return duals, intercept
        bound, free = np.where(free, sizes > bounds, bound & inside_margin), now_free
    return None

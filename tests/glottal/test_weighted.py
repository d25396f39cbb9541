"""The quick linear algebra against its textbook form."""

import numpy as np
from scipy.linalg import solve_toeplitz, toeplitz

from phonascope.glottal import weighted
from phonascope.glottal.prediction import levinson


def random_roots(rng, *, radii):
    upper = rng.uniform(*radii, 7) * np.exp(1j * rng.uniform(0.2, 3, 7))
    return np.concatenate([upper, upper.conj()])


def test_levinson_solves_the_normal_equations():
    noise = np.random.default_rng(0).standard_normal((5, 200)).cumsum(axis=1)
    lags = np.array([np.correlate(row, row, "full")[199:212] for row in noise])
    np.testing.assert_allclose(levinson(lags)[:, 1:], [-solve_toeplitz(row[:-1], row[1:]) for row in lags], atol=1e-9)


def test_weighted_prediction_is_weighted_least_squares():
    rng = np.random.default_rng(1)
    frames, weights = rng.standard_normal((30, 400)), rng.random((30, 418)) ** 4
    for frame, weight, found in zip(frames, weights, weighted.weighted_prediction(frames, weights), strict=True):
        delayed = toeplitz(np.pad(frame, (0, 18)), np.zeros(19)) * np.sqrt(weight)[:, None]
        np.testing.assert_allclose(found, [1, *-np.linalg.lstsq(delayed[:, 1:], delayed[:, 0])[0]], atol=1e-5)


def test_minimum_phase_reflects_the_outer_roots():
    rng = np.random.default_rng(2)
    for _ in range(30):
        inner = random_roots(rng, radii=(0.6, 0.98))
        mixed = np.where(np.tile(rng.random(7) < 0.3, 2), 1 / inner.conj(), inner)
        np.testing.assert_allclose(weighted.minimum_phase(np.poly(mixed)[None])[0], np.poly(inner), atol=0.01)


def test_only_the_positive_real_roots_are_removed():
    rng = np.random.default_rng(3)
    real = [(0.9, -0.5, -0.2), (0.3, 0.95, -0.7), (0.2, 0.5, 0.8), (-0.1, -0.4, -0.9)]
    roots = [np.concatenate([random_roots(rng, radii=(0.8, 0.98)), each]) for each in real]
    found = weighted.without_positive_real_roots(np.array([np.poly(each) for each in roots]))
    expected = [np.poly(np.where((each.imag == 0) & (each.real > 0), 0, each)) for each in roots]
    np.testing.assert_allclose(found, expected, atol=0.01)


def test_weights_ramp_inside_the_chosen_part_of_each_cycle():
    weights = weighted.closed_phase_weights(
        np.array([[2, 12]]), samples=14, duration_quotient=0.7, position_quotient=0.1, ramp=3
    )
    np.testing.assert_allclose(4 * weights, [0, 0, 0, 1, 2, 3, 4, 3, 2, 1, 0, 0, 0, 0], atol=1e-4)
    assert list(np.flatnonzero(weights)) == list(range(2, 12))

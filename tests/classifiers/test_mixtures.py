import numpy as np
import pytest
from sklearn.mixture import GaussianMixture

from phonascope.classifiers.gaussians import Mixture, log_likelihoods, refine, with_squares
from phonascope.classifiers.mixtures import MixtureClassifier


def clustered(seed, count, width=5):
    random = np.random.default_rng(seed)
    return 2 * random.normal(size=(4, width))[random.integers(4, size=count)] + random.normal(size=(count, width))


def recordings(seed, shift=0.5):
    y = np.arange(40) % 2
    frames = np.array_split(clustered(seed, 4000).astype(np.float32), 40)
    return [
        own[: 50 + index] + shift * np.float32(label) for index, (own, label) in enumerate(zip(frames, y, strict=True))
    ], y


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-8), (np.float32, 2e-3)])
@pytest.mark.parametrize("seed", range(3))
def test_likelihoods_equal_scikit_learns_from_the_same_start(seed, dtype, tolerance):
    frames = clustered(seed, 3000)
    start = Mixture(np.full(4, 0.25), frames[:4], np.ones((4, 5)))
    given = {"weights_init": start.weights, "means_init": start.means, "precisions_init": 1 / start.variances}
    theirs = GaussianMixture(4, covariance_type="diag", reg_covar=0, **given).fit(frames)

    expanded = with_squares(frames.astype(dtype))
    ours, converged = refine(start, expanded, floor=np.zeros(5), tolerance=1e-3, max_steps=100, parts=1)

    assert converged
    np.testing.assert_allclose(log_likelihoods(ours, expanded), theirs.score_samples(frames), atol=tolerance)


@pytest.mark.parametrize("seed", range(3))
def test_incremental_em_ends_at_a_fixed_point_of_scikit_learns(seed):
    frames = clustered(seed, 9000)
    start = Mixture(np.full(4, 0.25), frames[:4], np.ones((4, 5)))
    ours, _ = refine(start, with_squares(frames), floor=np.zeros(5), tolerance=1e-7, max_steps=2000)
    given = {"weights_init": ours.weights, "means_init": ours.means, "precisions_init": 1 / ours.variances}
    theirs = GaussianMixture(4, covariance_type="diag", reg_covar=0, **given).fit(frames)
    assert log_likelihoods(ours, with_squares(frames)).mean() == pytest.approx(theirs.score(frames), abs=1e-6)


def test_the_score_is_the_mean_log_likelihood_ratio_for_the_second_class():
    X, y = recordings(0)
    ours = MixtureClassifier(gaussians=1).fit(X, y)
    healthy, disordered = (
        GaussianMixture(1, covariance_type="diag").fit(np.vstack(X[label::2]).astype(float)) for label in (0, 1)
    )
    expected = [disordered.score(own) - healthy.score(own) for own in X]
    np.testing.assert_allclose(ours.decision_function(X * 5), expected * 5, atol=1e-4)


def test_a_seed_repeats_and_the_fit_separates_classes():
    X, y = recordings(1)
    first, again, other = (MixtureClassifier(gaussians=6, seed=seed).fit(X, y) for seed in (1, 1, 2))
    assert (first.decision_function(X) == again.decision_function(X)).all()
    assert (first.decision_function(X) != other.decision_function(X)).any()
    assert (first.predict(X) == y).mean() > 0.9
    assert (first.predict_proba(X).argmax(axis=1) == y).mean() > 0.9


def test_digital_silence_meets_the_variance_floor():
    X, y = recordings(2)
    X = [np.vstack([own, np.full((30, 5), -27.6, np.float32)]) for own in X]
    fitted = MixtureClassifier(gaussians=6, variance_floor=0.01).fit(X, y)
    floor = 0.01 * np.vstack(X[::2]).var(axis=0)
    np.testing.assert_allclose(fitted.mixtures_[0]["variances"].min(axis=0), floor, rtol=1e-3)
    assert np.isfinite(fitted.decision_function(X)).all()


def test_non_convergence_is_reported():
    fitted = MixtureClassifier(gaussians=4, max_steps=1).fit(*recordings(3))
    assert "did not converge" in fitted.notes_[0]

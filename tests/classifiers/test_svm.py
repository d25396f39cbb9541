import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from phonascope.classifiers import svm
from phonascope.classifiers.active_set import solve_by_guessing
from phonascope.classifiers.hierarchy import Hierarchy
from phonascope.classifiers.sampling import bounded_parts, duplicates_to_balance, speaker_splits
from phonascope.classifiers.solver import solve
from phonascope.classifiers.svm import SearchedSVM
from phonascope.classifiers.views import Views
from phonascope.errors import PhonascopeError

COSTS, GAMMAS = [0.01, 0.1, 1, 10, 100, 1000], [0.01, 0.1, 1, 10]


def overlapping(seed, sizes=(60, 30), width=8, shift=0.6):
    random = np.random.default_rng(seed)
    y = np.repeat(np.arange(len(sizes)), sizes)
    X = random.normal(size=(len(y), width)) + shift * random.normal(size=(len(sizes), width))[y]
    return X * random.uniform(0.1, 30, width) + 50, y, np.arange(len(y)) // 2


class ReallyDuplicating(ClassifierMixin, BaseEstimator):
    def __init__(self, C=1, gamma=1):
        self.C, self.gamma = C, gamma

    def fit(self, X, y):
        rows = np.repeat(np.arange(len(y)), duplicates_to_balance(y, seed=0))
        self.svc_ = SVC(C=self.C, gamma=self.gamma).fit(X[rows], y[rows])
        self.classes_ = self.svc_.classes_
        return self

    def predict(self, X):
        return self.svc_.predict(X)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("balance", ["weight", "duplicate"])
def test_the_search_picks_what_grid_search_cv_picks(seed, balance):
    _, y, speakers = overlapping(seed)
    layers = [overlapping(seed + 10 * layer, shift=0.4)[0] for layer in range(2)]
    final = SVC(class_weight="balanced") if balance == "weight" else ReallyDuplicating()
    name = type(final).__name__.lower()
    grid = {f"{name}__C": COSTS, f"{name}__gamma": [gamma / 8 for gamma in GAMMAS]}
    inner = list(StratifiedGroupKFold(5, shuffle=True, random_state=0).split(y, y, speakers))
    searches = [
        GridSearchCV(make_pipeline(StandardScaler(), final), grid, cv=inner, scoring="balanced_accuracy").fit(layer, y)
        for layer in layers
    ]
    best = int(np.argmax([search.best_score_ for search in searches]))

    ours = SearchedSVM(balance=balance).fit(Views({f"f/layer_{i}": m for i, m in enumerate(layers)}), y, speakers)

    assert ours.views_ == [f"f/layer_{best}"]
    assert [ours.cost_, ours.gamma_ / 8] == list(searches[best].best_params_.values())
    fresh = layers[best] + np.random.default_rng(1).normal(size=layers[best].shape)
    assert (ours.predict(Views({ours.views_[0]: fresh})) == searches[best].predict(fresh)).all()


@pytest.mark.parametrize("seed", range(6))
def test_skipped_solutions_equal_libsvms(seed):
    X, y, _ = overlapping(seed, width=[2, 20, 200][seed % 3])
    X = StandardScaler().fit_transform(X)
    weights = duplicates_to_balance(y, seed=0).astype(float)
    for gamma in GAMMAS:
        kernel = np.exp(-gamma * ((X[:, None] - X) ** 2).mean(axis=-1))
        duals, intercepts = solve(kernel, 2.0 * y[None] - 1, weights, COSTS)
        for step, cost in enumerate(COSTS):
            theirs = SVC(C=cost, kernel="precomputed").fit(kernel, y, weights).decision_function(kernel)
            np.testing.assert_allclose(kernel @ duals[step, 0] + intercepts[step, 0], theirs, atol=5e-3)


@pytest.mark.parametrize("seed", range(8))
def test_a_guessed_solution_is_libsvms_and_equal_rows_still_get_one(seed):
    X, y, _ = overlapping(seed, width=30)
    X, signs, weights = StandardScaler().fit_transform(X), 2.0 * y - 1, np.random.default_rng(seed).uniform(0.2, 2, 90)

    def kernel_and_decisions():
        kernel = np.exp(-((X[:, None] - X) ** 2).mean(axis=-1))
        return kernel, SVC(C=2, kernel="precomputed", tol=1e-8).fit(kernel, y, weights).decision_function(kernel)

    kernel, theirs = kernel_and_decisions()
    duals, intercept = solve_by_guessing(kernel, signs, 2 * weights, start=np.full(90, 0.5))
    np.testing.assert_allclose(kernel @ duals + intercept, theirs, atol=1e-5)
    X[-3:] = X[:3]
    kernel, theirs = kernel_and_decisions()
    duals, intercepts = solve(kernel, signs[None], weights, [2])
    np.testing.assert_allclose(kernel @ duals[0, 0] + intercepts[0, 0], theirs, atol=5e-3)


def test_one_vs_rest_is_a_machine_a_class_and_one_vs_one_is_svcs_vote():
    X, y, _ = overlapping(0, sizes=(40, 40, 40))
    scaled, reference = StandardScaler().fit_transform(X), SVC(C=1, gamma=1 / 8)
    rest = SearchedSVM(costs=[1], gammas=[1], scheme="ovr").fit(X, y)
    pairs = SearchedSVM(costs=[1], gammas=[1], scheme="ovo").fit(X, y)

    theirs = OneVsRestClassifier(reference).fit(scaled, y).decision_function(scaled)
    np.testing.assert_allclose(rest.decision_function(X), theirs, atol=5e-3)
    untied = pairs.class_scores(X).max(axis=1) > 0
    assert untied.mean() > 0.9
    assert (pairs.predict(X) == reference.fit(scaled, y).predict(scaled))[untied].all()


def test_each_stage_picks_its_own_layer():
    random = np.random.default_rng(0)
    y = np.repeat([0, 1, 2], 30)
    hears = {"f/layer_0": y > 0, "f/layer_1": 0 * y, "f/layer_2": y == 2}
    X = Views({name: random.normal(size=(90, 4)) + 3.0 * signal[:, None] for name, signal in hears.items()})

    fitted = Hierarchy(SearchedSVM(), SearchedSVM()).fit(X, y)

    assert [stage["views"] for stage in fitted.choices()] == [["f/layer_0"], ["f/layer_2"]]
    assert (fitted.predict(X) == np.where(fitted.detection_.predict(X), fitted.disorder_.predict(X), 0)).all()
    probabilities = fitted.predict_proba(X)
    np.testing.assert_allclose(probabilities[:, 0], fitted.detection_.predict_proba(X)[:, 0])
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


def test_no_speaker_is_on_both_sides_of_an_inner_fold(monkeypatch):
    _, y, speakers = overlapping(0, sizes=(40, 20, 20))
    seen, score_grid = [], SearchedSVM._score_grid

    def spy(self, train, target, test):
        seen.append([set(np.asarray(side)[:, 0]) for side in (train, test)])
        return score_grid(self, train, target, test)

    monkeypatch.setattr(svm.SearchedSVM, "_score_grid", spy)
    Hierarchy(SearchedSVM(), SearchedSVM()).fit(speakers[:, None].astype(float), y, speakers)

    assert len(seen) == 10
    assert all(test and train.isdisjoint(test) for train, test in seen)


def test_a_recordings_score_does_not_depend_on_the_others_scored_with_it():
    X, y, speakers = overlapping(0)
    fitted = SearchedSVM().fit(X, y, speakers)
    with_outliers = np.vstack([X[:1], 100 * X[1:]])
    assert fitted.decision_function(with_outliers)[0] == pytest.approx(fitted.decision_function(X[:1])[0])


def test_probabilities_are_calibrated_on_fresh_speakers():
    X, y, _ = overlapping(0, sizes=(2400, 800), width=4)
    train = np.arange(len(y)) % 8 == 0
    chance = SearchedSVM(costs=[1, 1000], gammas=[1]).fit(X[train], y[train]).predict_proba(X[~train])[:, 1]
    for rows in np.array_split(np.argsort(chance), 4):
        assert chance[rows].mean() == pytest.approx(y[~train][rows].mean(), abs=0.07)


def test_a_small_sample_gives_no_certainty():
    X, y, _ = overlapping(0, sizes=(10, 10), shift=5)
    assert SearchedSVM(costs=[0.01], gammas=[10]).fit(X, y).predict_proba(X).min() == pytest.approx(1 / 22, abs=0.01)


def test_a_cohort_in_parts_scores_like_a_whole_one_and_keeps_its_class_shares():
    X, y, _ = overlapping(1, sizes=(1500, 300))
    train = np.arange(len(y)) % 2 == 0
    whole, parts = (SearchedSVM(costs=[1], gammas=[0.3], max_rows=n).fit(X[train], y[train]) for n in (3000, 300))
    accuracy = [balanced_accuracy_score(y[~train], fitted.predict(X[~train])) for fitted in (whole, parts)]
    assert accuracy[1] == pytest.approx(accuracy[0], abs=0.03)
    assert parts.predict_proba(X[~train])[:, 1].mean() == pytest.approx(1 / 6, abs=0.04)
    assert "one part" in parts.notes_[0]


def test_undefined_and_constant_columns_do_no_harm():
    X, y, _ = overlapping(0, shift=2)
    X = np.column_stack([X, np.full(len(X), 0.1), np.full(len(X), np.nan)]).astype(np.float32)
    X[::7, 0] = np.nan
    assert balanced_accuracy_score(y, SearchedSVM().fit(X, y).predict(X)) > 0.95


def test_it_works_in_scikit_learns_tools_with_text_labels():
    X, y, _ = overlapping(0, shift=2)
    assert cross_val_score(clone(SearchedSVM(costs=[1])), X, np.array(["b", "a"])[y], scoring="roc_auc").mean() > 0.95


@pytest.mark.parametrize("seed", range(20))
def test_sampling_properties(seed):
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat([0, 1, 2], random.integers(12, 200, 3)))
    speakers = random.integers(0, len(y), len(y))

    copies = duplicates_to_balance(y, seed=seed)
    assert set(np.bincount(y, copies)) == {np.bincount(y).max()}
    assert all(np.ptp(copies[y == value]) <= 1 for value in range(3))
    parts = bounded_parts(y, limit=60, seed=seed)
    assert set(np.concatenate(parts)) == set(range(len(y)))
    assert all(len(part) <= 60 and len(set(y[part])) == 3 for part in parts)
    for train, test in speaker_splits(y, speakers, count=5, seed=seed):
        assert set(speakers[train]).isdisjoint(speakers[test])


def test_a_class_of_one_speaker_is_refused():
    X, y, _ = overlapping(0)
    with pytest.raises(PhonascopeError, match="one speaker"):
        SearchedSVM().fit(X, y, y)

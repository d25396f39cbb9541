"""A radial SVM that chooses its own layer, C and gamma on the training speakers."""

from collections.abc import Sequence
from itertools import product
from typing import Any, Literal

import numpy as np

from phonascope.classifiers import kernels, solver
from phonascope.classifiers.base import Candidate, Classifier
from phonascope.classifiers.kernel_machine import KernelMachine
from phonascope.classifiers.overlap import overlap_weights
from phonascope.classifiers.sampling import bounded_parts, duplicates_to_balance, speaker_splits
from phonascope.classifiers.selection import best_setting, scores_free_of_selection
from phonascope.classifiers.spaces import fit_space
from phonascope.classifiers.views import Views
from phonascope.numerics.means import balanced_accuracy


class SearchedSVM(Classifier, KernelMachine):
    """Z-scoring, class balancing, a grid search over speaker-disjoint folds, and a refit of the winner.

    `X` is a matrix or `Views`. With `views="select"` each view is a candidate; with `"average"` their kernels are
    averaged. `gammas` are divided by a view's width. The best mean balanced accuracy wins, and a tie goes to the
    first view, then the lowest C, then the first gamma, as in `GridSearchCV`.

    Where `Views` bring altered copies, the directions in which those stray are shrunk, and the copies are trained on
    too. With `balance="overlap"` and covariates, recordings are weighted so that the classes are alike in age and sex.

    Kernels grow with the square of the cohort. Beyond `max_rows` recordings, the search runs on one part of that
    size, and the model averages one SVM for each part.
    """

    def __init__(
        self,
        *,
        costs: Sequence[float] = (0.01, 0.1, 1, 10, 100, 1000),
        gammas: Sequence[float] = (0.01, 0.1, 1, 10),
        scheme: solver.Scheme = "ovo",
        views: Literal["select", "average"] = "select",
        balance: Literal["duplicate", "weight", "overlap"] = "duplicate",
        inner_folds: int = 5,
        max_rows: int = 3000,
        seed: int = 0,
    ) -> None:
        self.costs = costs
        self.gammas = gammas
        self.scheme = scheme
        self.views = views
        self.balance = balance
        self.inner_folds = inner_folds
        self.max_rows = max_rows
        self.seed = seed

    def learn(self, X: Any, target: np.ndarray, speakers: np.ndarray) -> np.ndarray:
        views = Views.of(X)
        parts = self._parts(views, target)
        searched, tests, accuracies = parts[0], [], []
        scores = np.full((len(self._grid(views)), len(target), len(self.classes_)), np.nan, np.float32)
        # Settings are judged as they are trained, or the search would pick whichever hears age best.
        weights = overlap_weights(target, views.covariates) if self.balance == "overlap" else np.ones(len(target))
        for split in speaker_splits(target[searched], speakers[searched], count=self.inner_folds, seed=self.seed):
            train, test = (searched[side] for side in split)
            scores[:, test] = self._score_grid(views[train], target[train], views[test])
            accuracies.append(balanced_accuracy(target[test], scores[:, test].argmax(axis=-1), weights=weights[test]))
            tests.append(test)
        best = best_setting(np.array(accuracies))
        self.views_, self.cost_, self.gamma_ = self._grid(views)[best]
        self._refit(views, target, parts)
        if len(parts) > 1:
            self.notes_.append(
                f"More than {self.max_rows // views.versions} training recordings: settings were chosen on one part, "
                "and the model averages an SVM for each part."
            )
        return scores_free_of_selection(scores, np.array(accuracies), tests)

    def class_scores(self, X: Any) -> np.ndarray:
        return self._to_classes(self.decisions(X))

    def candidates(self, X: Any, y: np.ndarray, X_test: Any) -> list[Candidate]:
        views, target = Views.of(X), np.searchsorted(self.classes_, y)
        grid = self._grid(views)
        if len(grid) == 1:
            return []
        rows = self._parts(views, target)[0]
        predicted = self.classes_[self._score_grid(views[rows], target[rows], Views.of(X_test)).argmax(axis=-1)]
        return [Candidate(*setting, answers) for setting, answers in zip(grid, predicted, strict=True)]

    def choices(self) -> list[dict[str, Any]]:
        return [{"views": self.views_, "C": self.cost_, "gamma": self.gamma_}]

    def _view_sets(self, views: Views) -> list[list[str]]:
        return [views.names] if self.views == "average" else [[name] for name in views.names]

    def _grid(self, views: Views) -> list[tuple[list[str], float, float]]:
        return list(product(self._view_sets(views), sorted(self.costs), self.gammas))

    def _parts(self, views: Views, target: np.ndarray) -> list[np.ndarray]:
        return bounded_parts(target, limit=self.max_rows // views.versions, seed=self.seed)

    def _problem(self, views: Views, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each machine's signs and each row's weight, with rows for the copies, which share their recording's weight.

        To libsvm, a whole weight is that many duplicates.
        """
        if self.balance == "duplicate":
            weights = duplicates_to_balance(target, seed=self.seed).astype(float)
        else:
            weights = overlap_weights(target, views.covariates if self.balance == "overlap" else None)
        signs = solver.machine_signs(target, classes=len(self.classes_), scheme=self.scheme)
        return np.tile(signs, views.versions), np.tile(weights, views.versions) / views.versions

    def _to_classes(self, decisions: np.ndarray) -> np.ndarray:
        return solver.class_scores(decisions, classes=len(self.classes_), scheme=self.scheme)

    def _score_grid(self, train: Views, target: np.ndarray, test: Views) -> np.ndarray:
        """Shape (grid, test rows, classes). One distance matrix a view serves every gamma and C."""
        if len(np.unique(target)) < len(self.classes_):  # possible only where speakers have several labels
            return np.zeros((len(self._grid(train)), len(test), len(self.classes_)))
        signs, weights = self._problem(train, target)
        costs, size = sorted(self.costs), len(weights)

        def distances(name: str) -> np.ndarray:
            space, placed = fit_space(train, name)
            sides = placed, space.place(test.matrix(name))
            return np.concatenate([kernels.mean_squared_distances(side, placed) for side in sides])

        view_sets = self._view_sets(train)
        decisions = np.empty((len(view_sets), len(costs), len(self.gammas), len(test), len(signs)))
        for index, names in enumerate(view_sets):
            each_gamma = kernels.radial_kernels(map(distances, names), self.gammas)
            for step, kernel in enumerate(each_gamma):
                duals, intercepts = solver.solve(kernel[:size], signs, weights, costs)
                decisions[index, :, step] = (duals @ kernel[size:].T + intercepts[..., None]).swapaxes(1, 2)
        return self._to_classes(decisions.reshape(-1, len(test), len(signs)))

    def _refit(self, views: Views, target: np.ndarray, parts: list[np.ndarray]) -> None:
        placed = self._fit_spaces(views)
        machines = len(solver.machine_signs(target, classes=len(self.classes_), scheme=self.scheme))
        duals, self.intercepts_ = np.zeros((machines, len(target) * views.versions)), np.zeros(machines)
        for part in parts:
            rows = np.concatenate([part + version * len(target) for version in range(views.versions)])
            points = [matrix[rows] if views.copies else matrix[rows].astype(float) for matrix in placed]
            problem = self._problem(views[part], target[part])
            part_duals, intercepts = solver.solve(self._kernel(points, points, self.gamma_), *problem, [self.cost_])
            duals[:, rows] += part_duals[0] / len(parts)
            self.intercepts_ += intercepts[0] / len(parts)
        self._keep_support(placed, duals, recordings=len(target))

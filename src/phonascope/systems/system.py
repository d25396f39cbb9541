"""A system is features plus a classifier."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from phonascope.classifiers.views import Views
from phonascope.features.base import Feature
from phonascope.systems.base import FitContext, Recipe

if TYPE_CHECKING:
    from phonascope.classifiers.base import Classifier


@dataclass(frozen=True)
class System:
    name: str
    features: Mapping[str, Feature]
    recipe: Recipe

    def inputs(self, columns: Mapping[str, Mapping[str, np.ndarray]]) -> Any:
        """The estimator's `X`, from each feature's columns: an array of frames for each recording, or `Views`."""
        matrices: dict[str, np.ndarray] = {}
        for name, feature in self.features.items():
            own = {column: values for column, values in columns[name].items() if column not in feature.diagnostics}
            if feature.gives_frames:
                return next(values for values in own.values() if values.dtype == object)
            matrices |= {f"{name}/{column}": values for column, values in own.items() if values.ndim == 2}
            if numbers := [values for values in own.values() if values.ndim == 1]:
                matrices[f"{name}/numbers"] = np.column_stack(numbers)
        return Views(matrices)

    def fit(self, X: Any, target: np.ndarray, speakers: np.ndarray, *, seed: int, scratch: Path) -> "Classifier":
        """`target` counts classes from the control class at 0."""
        from phonascope.classifiers.hierarchy import Hierarchy

        first = self.recipe.build(FitContext(seed, scratch / "first"))
        if self.recipe.hierarchical and target.max() > 1:
            first = Hierarchy(first, self.recipe.build(FitContext(seed, scratch / "second")))
        return first.fit(X, target, speakers)

    def describe(self) -> str:
        return f"{self.recipe.describe()} on the features {', '.join(self.features)}"

"""A fitted estimator as JSON and arrays. Unlike a pickle, that names no code to run."""

import importlib
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from phonascope.classifiers.base import Classifier
from phonascope.errors import PhonascopeError

SHIPPED = {
    "FineTunedEncoder": "phonascope.classifiers.finetuned",
    "Hierarchy": "phonascope.classifiers.hierarchy",
    "MixtureClassifier": "phonascope.classifiers.mixtures",
    "SearchedSVM": "phonascope.classifiers.svm",
}


def encoded(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    """`value` as JSON, with each of its arrays moved into `arrays`."""
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        arrays[str(len(arrays))] = np.asarray(value, order="C")
        return {"array": str(len(arrays) - 1)}
    if isinstance(value, BaseEstimator):
        ours = isinstance(value, Classifier)
        state = {name: own for name, own in vars(value).items() if not (ours and name.startswith("_"))}
        name = type(value).__name__ if ours else f"{type(value).__module__}.{type(value).__name__}"
        return {"estimator": name, "state": encoded(state, arrays)}
    if isinstance(value, Mapping) and all(isinstance(key, str) for key in value):
        return {"mapping": {key: encoded(own, arrays) for key, own in value.items()}}
    if isinstance(value, list | tuple):
        return [encoded(own, arrays) for own in value]
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Path):
        return None
    raise PhonascopeError(f"a {type(value).__name__} cannot be saved without pickle; set the study's `models: false`")


def decoded(value: Any, arrays: Mapping[str, np.ndarray], plugin_modules: Sequence[str]) -> Any:
    match value:
        case {"array": name}:
            return arrays[name]
        case {"mapping": items}:
            return {key: decoded(own, arrays, plugin_modules) for key, own in items.items()}
        case {"estimator": name, "state": state}:
            estimator: object = object.__new__(_estimator_class(name, plugin_modules))
            vars(estimator).update(decoded(state, arrays, plugin_modules))
            return estimator
        case list():
            return [decoded(own, arrays, plugin_modules) for own in value]
    return value


def _estimator_class(name: str, plugin_modules: Sequence[str]) -> type:
    """One of ours, one of scikit-learn's, or one from a file that the user has named."""
    module, _, bare = name.rpartition(".")
    if name in SHIPPED or module.startswith("sklearn."):
        places = [importlib.import_module(SHIPPED.get(name, module))]
    else:
        places = [sys.modules[plugin] for plugin in plugin_modules]
    for found in (getattr(place, bare, None) for place in places):
        if isinstance(found, type) and issubclass(found, BaseEstimator):
            return found
    raise PhonascopeError(f"it holds an unknown estimator, {name!r}")

from pathlib import Path

import pytest

from phonascope.classifiers.mixtures import MixtureClassifier
from phonascope.classifiers.svm import SearchedSVM
from phonascope.plugins import settings_from
from phonascope.systems.base import FitContext, Recipe


@pytest.mark.parametrize(("name", "estimator"), [("svm_ovo", SearchedSVM), ("gmm", MixtureClassifier)])
def test_an_estimator_has_the_defaults_that_the_config_has(name, estimator):
    built = settings_from(Recipe, {"type": name}).build(FitContext(0, Path())).get_params()
    assert {key: tuple(value) if isinstance(value, list) else value for key, value in built.items()} == (
        estimator().get_params()
    )

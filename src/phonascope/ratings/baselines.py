"""What a study's target can be predicted from without hearing the voice."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from phonascope.metrics.baselines import Cue, cues, study_folds
from phonascope.metrics.names import AGE_ONLY, AGE_SEX_ONLY, MEDIAN_ONLY
from phonascope.metrics.results import Results
from phonascope.text import canonical


def rate_baselines(results: Results) -> pd.DataFrame:
    """The rows of `baselines.parquet`: the training median, and a ridge regression on each cue that is no voice."""
    target = canonical(results.study["target"])
    own = {f"{target}_only", *([AGE_ONLY, AGE_SEX_ONLY] if target == "age" else [])}
    return pd.concat(_baseline_folds(results, {name: cue for name, cue in cues(results).items() if name not in own}))


def _baseline_folds(results: Results, by_name: dict[str, Cue]) -> Iterator[pd.DataFrame]:
    values = results.cohort.value.to_numpy(float)
    for group, folds in study_folds(results):
        told = {name: cue for name, cue in by_name.items() if any(cue.varies(fold.train) for fold in folds)}
        for fold in folds:
            given = dict.fromkeys([MEDIAN_ONLY, *told], np.full(len(fold.test), np.median(values[fold.train])))
            for name, cue in told.items():
                train = fold.train[cue.known[fold.train]]
                if cue.varies(train):
                    inputs, mean = cue.encode(cue.values, train), values[train].mean()
                    inputs = inputs - inputs[train].mean(axis=0)
                    slopes = np.linalg.solve(
                        inputs[train].T @ inputs[train] + np.eye(inputs.shape[1]),
                        inputs[train].T @ (values[train] - mean),
                    )
                    given[name] = np.where(cue.known[fold.test], mean + inputs[fold.test] @ slopes, given[MEDIAN_ONLY])
            who = results.cohort[["recording", "speaker"]].iloc[fold.test].assign(label=values[fold.test])
            for name, numbers in given.items():
                numbers = numbers.clip(values[fold.train].min(), values[fold.train].max())
                yield who.assign(
                    system=name, group=group, repeat=fold.repeat, fold=fold.number, predicted=numbers, score=numbers
                )

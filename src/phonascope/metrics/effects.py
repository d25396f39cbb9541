"""How far each class's measures lie from the first class's, among speakers of the same age and sex."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from phonascope.classifiers.views import SEX_CODES
from phonascope.clinical.names import MEANINGS
from phonascope.metrics.results import Results
from phonascope.metrics.stored import Measure
from phonascope.numerics.logistic import linear

FEWEST_SPEAKERS = 5
# These and their kin, such as jitter_rap_percent, are compared as logarithms.
BY_RATIO = tuple(name.removesuffix("_percent") for name, meaning in MEANINGS.items() if meaning.by_ratio)


class Effect(NamedTuple):
    measure: str
    label: str
    speakers: int
    quartiles: np.ndarray
    size: Measure | None  # in standard deviations; None for the first class


def effects(results: Results, measures: pd.DataFrame) -> list[Effect]:
    """`measures` has a row for each recording. A speaker counts once in a class, with the median of theirs."""
    cohort = results.recordings
    known = {"age": cohort.age.astype(float), "sex": cohort.sex.map(SEX_CODES).astype(float)}
    people = measures.assign(**known).groupby([results.class_indices(cohort.label), cohort.speaker]).median()
    found = []
    for name in measures.columns:
        rows = people[people[name].notna()]
        labels = rows.index.get_level_values(0).to_numpy()
        sizes = _adjusted(rows, labels, name)
        found += [
            Effect(name, label, len(values), np.quantile(values, [0.25, 0.5, 0.75]), sizes.get(index))
            for index, label in enumerate(results.classes)
            if len(values := rows[name].to_numpy()[labels == index])
        ]
    return found


def _adjusted(rows: pd.DataFrame, labels: np.ndarray, name: str) -> dict[int, Measure]:
    """Least squares on class, sex, and age and its square for each sex, divided by the residuals' spread."""
    others = [int(label) for label in np.unique(labels) if label]
    values, counts = rows[name].to_numpy(float), np.bincount(labels, minlength=1)
    if counts[0] < FEWEST_SPEAKERS or not others:
        return {}
    values = np.log(values) if name.startswith(BY_RATIO) and values.min() > 0 else values
    age, sex = linear(rows[["age", "sex"]].to_numpy(float), np.arange(len(rows))).T
    design = np.column_stack([labels[:, None] == others, np.ones(len(rows)), sex, age, age**2, age * sex, age**2 * sex])
    inverse, freedom = np.linalg.pinv(design), len(rows) - np.linalg.matrix_rank(design)
    slopes = inverse @ values
    spread = np.sqrt(np.sum((values - design @ slopes) ** 2) / max(freedom, 1))
    if freedom < 3 or spread < 1e-9:
        return {}
    sizes = slopes / spread
    reach = stdtrit(freedom, 0.975) * np.sqrt((inverse**2).sum(axis=1) + sizes**2 / (2 * freedom))
    identified = np.isclose(np.diag(inverse @ design), 1)  # not so where a class is all of one sex, and the other not
    return {
        label: Measure(float(sizes[i]), float(sizes[i] - reach[i]), float(sizes[i] + reach[i]))
        for i, label in enumerate(others)
        if counts[label] >= FEWEST_SPEAKERS and identified[i]
    }

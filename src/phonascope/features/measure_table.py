"""A table of named measures with a row for each recording, as clinicians read it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from phonascope.clinical.names import NAMES
from phonascope.clinical.support import spoilt_measures
from phonascope.errors import PhonascopeError
from phonascope.features.store import read_features
from phonascope.spreadsheets import write_csv
from phonascope.tables import read_tables

LEADING = ["recording", "speaker", "label", "sex", "age"]


def read_measures(cohort: str, features: Sequence[str]) -> dict[str, np.ndarray]:
    """In the cohort's order. The clinic's measures are empty where the recording's chain spoils them."""
    table = read_tables([cohort], ["content", "codec", "bandwidth", "clipped"])
    columns = read_features(features, table["content"].to_pylist())
    numbers = {name: values.copy() for name, values in columns.items() if values.ndim == 1 and values.dtype != object}
    if not numbers:
        raise PhonascopeError("`measures` must name a feature of single numbers, such as `voice_measures`")
    for row, chain in enumerate(table.drop_columns("content").to_pylist()):
        for names, _ in spoilt_measures(**chain) if set(numbers) == set(NAMES) else []:
            for name in names:
                numbers[name][row] = np.nan
    return numbers


def write_measures(cohort: str, features: Sequence[str], output: str | Path) -> None:
    table = read_tables([cohort], LEADING).to_pydict()
    numbers = read_measures(cohort, features)
    write_csv(output, [*table, *numbers], zip(*table.values(), *numbers.values(), strict=True))

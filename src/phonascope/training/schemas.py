"""Column types of the stored results, which hold even where a column is empty."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

PLACE = {"system": pa.string(), "group": pa.string(), "repeat": pa.int64(), "fold": pa.int64()}
SETTING = {
    "problem": pa.string(),
    "feature": pa.string(),
    "layer": pa.int64(),
    "view": pa.string(),
    "C": pa.float64(),
    "gamma": pa.float64(),
}
# `predicted` holds an index into the study's classes for each of the fold's rows in the predictions; for the
# problem `detection`, 1 stands for any disorder.
CANDIDATES = pa.schema(PLACE | SETTING | {"balanced_accuracy": pa.float64(), "predicted": pa.list_(pa.int16())})
CONDITIONS = pa.schema(
    PLACE | {"condition": pa.string(), "predicted": pa.string(), "score": pa.float64(), "recording": pa.string()}
)
CHOICES = pa.schema({"system": pa.string(), "group": pa.string()} | SETTING)
PREDICTIONS = pa.schema(
    PLACE
    | {name: pa.string() for name in ("recording", "speaker", "label", "predicted")}
    | {"score": pa.float64(), "predicted_disorder": pa.string(), "above_threshold": pa.bool_()}
)
TABLES = {
    "predictions": PREDICTIONS,
    "inner_scores": pa.schema(PLACE | {"recording": pa.string(), "score": pa.float64()}),
    "candidates": CANDIDATES,
    "conditions": CONDITIONS,
    "variants": pa.schema(
        PLACE | dict.fromkeys(["kind", "name", "recording", "predicted"], pa.string()) | {"score": pa.float64()}
    ),
}
TYPES = {field.name: field.type for schema in (TABLES["variants"], CONDITIONS, PREDICTIONS) for field in schema}


def typed(columns: Mapping[str, Any]) -> pa.Table:
    """A table of prediction columns. Those without a type are numbers, as are `label` and `predicted` for a target."""
    numbers = {name for name in ("label", "predicted") if name in columns and isinstance(columns[name][0], float)}
    types = {name: kind for name, kind in TYPES.items() if name not in numbers}
    return pa.table({name: pa.array(values, types.get(name, pa.float64())) for name, values in columns.items()})

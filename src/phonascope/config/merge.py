"""Laying a user's config over the shipped one."""

from collections.abc import Mapping
from typing import Any

REPLACED_WHOLE = ("cohort", "classes", "folds")
KIND_KEYS = ("type", "format")


def merged(shipped: Mapping[str, Any], user: Mapping[str, Any], depth: int = 0) -> dict[str, Any]:
    """Key by key, except that lists and `REPLACED_WHOLE` replace whole, as does an entry of another type."""
    in_entry = depth > 1  # above that, keys are the names that users give
    if in_entry and any(key in user and user[key] != shipped.get(key) for key in KIND_KEYS):
        shipped = {}
    result = {key: _spelled_out(key, value) if in_entry else value for key, value in shipped.items()}
    for key, value in user.items():
        value = _spelled_out(key, value) if in_entry else value
        if isinstance(value, Mapping) and not (in_entry and key in REPLACED_WHOLE):
            below = result.get(key)
            result[key] = merged(below if isinstance(below, Mapping) else {}, value, depth + 1)
        elif value is not None or in_entry or key not in result:  # a heading with nothing under it changes nothing
            result[key] = value
    return result


def _spelled_out(key: str, value: Any) -> Any:
    return {"type": value} if key == "classifier" and isinstance(value, str) else value

"""Sorting names as people do."""

import re
from collections.abc import Iterable


def in_natural_order(names: Iterable[str]) -> list[str]:
    """The distinct names, with `layer_2` before `layer_10`."""
    return sorted(set(names), key=lambda name: (re.sub(r"\d+", lambda digits: digits[0].zfill(20), name), name))

"""CSV files that are safe to open in a spreadsheet."""

import csv
import math
import re
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path

from phonascope.files import atomic

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")


def write_csv(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write the file whole or not at all. None and NaN are empty cells.

    Text that a spreadsheet would run as a formula gets a leading apostrophe; numbers are written as they are.
    """
    with atomic(path) as scratch, scratch.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_cell, header))
        writer.writerows(map(as_cell, row) for row in rows)


def as_cell(value: object) -> str:
    if isinstance(value, Real):
        return "" if math.isnan(value) else str(value)
    text = "" if value is None else str(value)
    return f"'{text}" if FORMULA.match(text) else text

"""Whether one system is shown to beat all the others."""

from typing import NamedTuple

from phonascope.metrics.names import AVERAGE
from phonascope.metrics.stored import Measures, read_rows


class Contest(NamedTuple):
    group: str  # the only one, or the average over them
    pairs: int
    winner: str | None


def contest(measures: Measures) -> Contest:
    """A system wins only if it beats every other in the main measure, after Holm's correction."""
    group = AVERAGE if len(measures.groups) > 1 else measures.groups[0]
    pairs = [
        (measures.name(row["system"]), against, float(row["difference"]), row["holds"] == "true")
        for row in read_rows(measures.folder / "comparisons.csv")
        if (measures.name(row["group"]), row["problem"], row["metric"]) == (group, *measures.main)
        and (against := measures.name(row["against"])) in measures.systems
    ]
    ahead = [one if difference > 0 else other for one, other, difference, holds in pairs if holds]
    winner = next((system for system in ahead if ahead.count(system) == len(measures.systems) - 1), None)
    return Contest(group, len(pairs), winner)

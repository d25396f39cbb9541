"""Reading `study.json`, `metrics.csv` and `excluded.csv` with the standard library alone."""

import csv
import json
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from phonascope.metrics.names import BACKGROUND_ONLY, NOISE_FLOOR_ONLY, RATING, main_measure
from phonascope.spreadsheets import as_cell

RECOMMENDED = "fusion"


class Measure(NamedTuple):
    value: float
    low: float | None = None
    high: float | None = None
    sd: float | None = None

    @classmethod
    def parse(cls, *cells: str) -> "Measure":
        return cls(float(cells[0]), *(float(cell) if cell else None for cell in cells[1:]))

    @classmethod
    def of(cls, row: dict[str, str]) -> "Measure":
        return cls.parse(row["value"], row["low"], row["high"])

    def exceeds(self, level: float) -> bool:
        """Whether the whole interval lies above `level`."""
        return self.low is not None and self.low > level

    def falls_below(self, level: float) -> bool:
        return self.high is not None and self.high < level

    def spread(self, digits: int = 3) -> str:
        if self.low is not None and self.high is not None:
            return f"{number(self.low, digits)} to {number(self.high, digits)}"
        return "" if self.sd is None else f"± {number(self.sd, digits)}"

    def __str__(self) -> str:
        return number(self.value, 2) + (f" ({spread})" if (spread := self.spread(2)) else "")


def number(value: float, digits: int = 3) -> str:
    return f"{value:z.{digits}f}".replace("-", "−")


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


class Measures:
    """A study's description and metrics."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.study: dict[str, Any] = json.loads((folder / "study.json").read_text(encoding="utf-8"))
        self.classes: list[str] = self.study["classes"]
        self.main = main_measure(self.classes, self.study["control"])
        self.binary = "overall" if self.study["control"] is None else "detection"  # the problem that has an AUC
        self.audited = self.main if self.study["control"] is None else ("detection", "auc")
        self.chance = self.chance_of(*self.main)
        self.swept = bool(self.study["config"].get("study", {}).get("sweep"))
        self._measures = {
            (row["system"], row["group"], row["problem"], row["selection"], row["metric"]): Measure.parse(
                row["value"], row["low"], row["high"], row["sd"]
            )
            for row in read_rows(folder / "metrics.csv")
        }
        scored = {key[1] for key in self._measures}
        self.groups: list[str] = [group for group in self.study["groups"] if as_cell(group) in scored]
        self.systems: list[str] = list(self.study["systems"])
        everyone = dict.fromkeys(self.name(key[0]) for key in self._measures)
        self.baselines = [name for name in everyone if name not in self.systems]

    def chance_of(self, problem: str, metric: str) -> float:
        return 0.5 if metric == "auc" or not self.classes else 1 / (len(self.classes) - (problem == "disorder"))

    def leading_system(self, group: str) -> str | None:
        """The one that the findings follow: the recommended one, or else the one that scored highest."""
        scores = self.scored(self.systems, group, *self.main)
        best = min if self.main[0] == RATING else max
        return RECOMMENDED if RECOMMENDED in scores else best(scores, key=lambda name: scores[name].value, default=None)

    def rows(self, table: str, system: str, group: str) -> list[dict[str, str]]:
        """One system's rows of `breakdowns.csv` or `robustness.csv`, which results of format 1 lack."""
        path, wanted = self.folder / f"{table}.csv", (as_cell(system), as_cell(group))
        return [row for row in read_rows(path) if (row["system"], row["group"]) == wanted] if path.exists() else []

    def name(self, cell: str) -> str:
        """A name as it was before being made safe for spreadsheets."""
        return cell[1:] if as_cell(cell[1:]) == cell != cell[1:] else cell

    def get(self, system: str, group: str, problem: str, metric: str, selection: str = "nested") -> Measure | None:
        return self._measures.get((as_cell(system), as_cell(group), problem, selection, metric))

    def scored(self, names: list[str], group: str, problem: str, metric: str) -> dict[str, Measure]:
        return {name: measure for name in names if (measure := self.get(name, group, problem, metric))}

    def group_name(self, group: str) -> str:
        return f"{self.study['split_by']}: {group}" if self.study["split_by"] and group in self.groups else group

    def heading(self, group: str) -> str:
        return self.group_name(group) if self.study["split_by"] else ""

    def may_hear_voice(self, baseline: str) -> bool:
        """Without pauses, the quietest frames are the voice's own."""
        return baseline in (BACKGROUND_ONLY, NOISE_FLOOR_ONLY) and not self.study["pauses"]

    def title(self, group: str, subject: str) -> str:
        return f"{subject} ({group})" if self.study["split_by"] else subject

    def exclusions(self) -> list[tuple[str, int]]:
        """How many recordings were left out for each category of reason, commonest first."""
        return Counter(row["reason"].partition(":")[0] for row in read_rows(self.folder / "excluded.csv")).most_common()

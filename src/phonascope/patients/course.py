"""A speaker's measures over the visits, and whether they have changed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phonascope.clinical.names import MEANINGS
from phonascope.patients.examination import Examination
from phonascope.patients.repeatability import LIMITS

STAGES = ("pr[eä]|before|baseline|vor|antes|basal", "post|after|nach|despu[ée]s", "follow|kontroll|seguimiento")
DAYS = {"week|woche|semana": 7, "month|monat|mes": 30, "year|jahr|año": 365}


class Task(NamedTuple):
    name: str
    sustained: bool


class Visit(NamedTuple):
    name: str
    takes: list[Examination]  # of one task

    def values(self, measure: str) -> np.ndarray:
        values = np.array([take.values[measure] for take in self.takes])
        return values[np.isfinite(values)]

    def value(self, measure: str) -> float:
        return float(np.median(values)) if len(values := self.values(measure)) else np.nan


def courses(examined: Sequence[Examination]) -> dict[Task, list[Visit]]:
    """Vowels come first."""
    names = list(map(visit_name, examined))
    order = dict.fromkeys(map(visit_name, in_time(examined)))
    by_task: dict[Task, dict[str, list[Examination]]] = defaultdict(lambda: defaultdict(list))
    for name, each in zip(names, examined, strict=True):
        kind = "sustained vowel" if each.sustained else "running speech"
        by_task[Task(each.recording.task or kind, each.sustained)][name].append(each)
    return {
        task: [Visit(name, by_task[task][name]) for name in order if name in by_task[task]]
        for task in sorted(by_task, key=lambda task: not task.sustained)
    }


def in_time(examined: Sequence[Examination]) -> list[Examination]:
    return sorted(examined, key=lambda each: _when(visit_name(each)) or ())


def visit_name(each: Examination) -> str:
    return ", ".join(str(part) for name in ("date", "visit") if (part := each.recording.details.get(name)))


def in_known_order(visits: Sequence[Visit]) -> bool:
    """Whether their names say which came first. Their order in a folder or a sheet does not."""
    times = [_when(visit.name) for visit in visits]
    return all(times) and len(set(times)) == len(times) and len({bool(time and time[0]) for time in times}) == 1


def _when(name: str) -> tuple[str, int, float] | None:
    """By its date, then by a word such as pre or post, then by its number and unit."""
    day = date[0] if (date := re.match(r"\d{4}-\d\d-\d\d", name)) else ""
    rest = name.removeprefix(day).casefold()
    stages = [index for index, words in enumerate(STAGES) if re.search(rf"(?<![^\W\d_])(?:{words})", rest)]
    number = re.search(r"\d+", rest)
    days = next((length for unit, length in DAYS.items() if re.search(unit, rest)), 1)
    if not (day or stages or number):
        return None
    counts_back = number and days > 1 and re.search(STAGES[0], rest[number.end() :])  # as in "4 weeks pre-op"
    return day, stages[-1] if stages else 1, int(number[0]) * (-days if counts_back else days) if number else 0


def change(measure: str, earlier: Visit, later: Visit, *, sustained: bool) -> str | None:
    """It must exceed both what repeated recordings of a voice show, and the spread of this voice's own takes."""
    scale = np.log if MEANINGS[measure].by_ratio else np.asarray
    before, after = scale(earlier.values(measure)), scale(later.values(measure))
    if not len(before) or not len(after) or measure not in LIMITS[sustained].by_measure:
        return None
    step = np.median(after) - np.median(before)
    if abs(step) <= max(LIMITS[sustained].by_measure[measure], np.ptp(before), np.ptp(after)):
        return "no clear change"
    return "higher" if step > 0 else "lower"

"""For whom a system works worst, and under which condition."""

from typing import NamedTuple

from phonascope.metrics.stored import Measure, Measures

FEWEST_SPEAKERS = 10
LEAST_GAP = 0.1  # between the best part and the worst, for that to be named
MOST_CHANGED, MOST_LOST = 0.1, 0.1  # under a condition, for the answers to count as holding


class WeakSpot(NamedTuple):
    by: str
    level: str
    label: str
    speakers: int
    right: float  # the share called healthy among controls, or disordered among patients


class Condition(NamedTuple):
    name: str
    recordings: int
    rates: dict[str, Measure]

    @property
    def changes_too_many(self) -> bool:
        return self.rates["changed"].value > MOST_CHANGED

    @property
    def fallen(self) -> list[str]:
        names = [name for name in ("specificity", "sensitivity") if name in self.rates]
        return [name for name in names if self.rates[f"{name}_as_recorded"].value - self.rates[name].value > MOST_LOST]

    @property
    def holds(self) -> bool:
        return not (self.changes_too_many or self.fallen)


def weak_spots(measures: Measures, system: str, group: str) -> list[WeakSpot] | None:
    """The worst part among the controls and among the patients, if it stands out. None if the parts are too small."""
    control, spots = measures.study["control"], []
    staged = control is not None and len(measures.classes) > 2
    for row in measures.rows("breakdowns", system, group):
        by, level, label = (measures.name(row[column]) for column in ("by", "level", "label"))
        wanted = "detected" if staged and label != control else "recall"
        says_more = level != label and by != measures.study["split_by"]
        if row["metric"] == wanted and says_more and int(row["speakers"]) >= FEWEST_SPEAKERS:
            spots.append(WeakSpot(by, level, label, int(row["speakers"]), float(row["value"])))
    sides = ([spot for spot in spots if (spot.label == control) == healthy] for healthy in (True, False))
    ranked = [sorted(side, key=lambda spot: spot.right) for side in sides if len(side) > 1]
    return [side[0] for side in ranked if side[-1].right - side[0].right >= LEAST_GAP] if ranked else None


def conditions(measures: Measures, system: str, group: str) -> list[Condition]:
    by_name: dict[str, Condition] = {}
    for row in measures.rows("robustness", system, group):
        condition = by_name.setdefault(row["condition"], Condition(row["condition"], int(row["recordings"]), {}))
        condition.rates[row["metric"]] = Measure.of(row)
    return list(by_name.values())

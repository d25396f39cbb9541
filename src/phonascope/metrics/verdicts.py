"""Whether a system's score comes from the disorder or from something else. docs/confounds.md has the rules in words."""

from enum import Enum, auto
from typing import NamedTuple

from phonascope.metrics.names import (
    AGE_ONLY,
    AGE_SEX_ONLY,
    BACKGROUND_ONLY,
    DATE_ONLY,
    FORMAT_ONLY,
    KNOWN_ENOUGH,
    SEX_ONLY,
)
from phonascope.metrics.stored import Measure, Measures

FEWEST_MATCHED = 10  # speakers on each side, for a fall under matching to be believed
LITTLE = 1 / 3  # of a system's lead over chance
TOO_HIGH_FOR_VOICE = 0.9  # for three frames that hold voice
OF_THE_SPEAKER = (AGE_ONLY, SEX_ONLY, AGE_SEX_ONLY)


class Reading(Enum):
    CHANCE = auto()
    EXPLAINED = auto()  # matching leaves little
    RIVALLED = auto()  # a baseline does about as well
    PARTLY = auto()  # a baseline does clearly worse, but well enough to matter
    TOO_FEW = auto()
    BEYOND = auto()
    BALANCED = auto()
    UNCHECKED = auto()


class Verdict(NamedTuple):
    reading: Reading
    cause: str | None  # the baseline that it names
    checked: tuple[str, ...]  # of "age" and "sex"
    unchecked: tuple[str, ...]


def verdict(measures: Measures, system: str, group: str) -> Verdict | None:
    """On the audited score, if the system has one. It names the strongest cause that has not been ruled out."""
    if not (score := measures.get(system, group, *measures.audited)):
        return None
    speaker = verdict_on_speaker(measures, system, group, score)
    ruled_out = (*OF_THE_SPEAKER, *([DATE_ONLY] if holds_within_dates(measures, system, group) else []))
    others = {name: rival for name, rival in rivals(measures, system, group).items() if name not in ruled_out}
    if speaker.reading is Reading.CHANCE or not others:
        return speaker
    name, strongest = next(iter(others.items()))
    if (
        speaker.cause
        and (named := measures.get(speaker.cause, group, *measures.audited))
        and named.value >= strongest.value
    ):
        return speaker
    return speaker._replace(
        reading=Reading.PARTLY if strongest.falls_below(score.value) else Reading.RIVALLED, cause=name
    )


def holds_within_dates(measures: Measures, system: str, group: str) -> bool:
    """Whether most of the score is clearly left among recordings that were made at about the same time."""
    names = "auc", "date_matched_auc", "date_matched_gain_over_date"
    score, matched, gain = (measures.get(system, group, "detection", name) for name in names)
    if not (score and matched and gain):
        return False
    return matched.exceeds(0.5) and gain.exceeds(0) and score.value - matched.value < LITTLE * (score.value - 0.5)


def rivals(measures: Measures, system: str, group: str, key: tuple[str, str] | None = None) -> dict[str, Measure]:
    """The baselines that clearly beat chance, by enough to matter beside the system. The strongest come first."""
    key = key or measures.audited
    chance, score = measures.chance_of(*key), measures.get(system, group, *key)
    least = chance + LITTLE * (score.value - chance) if score else chance

    def matters(name: str, rival: Measure) -> bool:
        return rival.exceeds(chance) and rival.value >= (TOO_HIGH_FOR_VOICE if measures.may_hear_voice(name) else least)

    telling = [item for item in measures.scored(measures.baselines, group, *key).items() if matters(*item)]
    # Of equals, a site or a format says more than the level or length that it brings, and the background says least.
    roots = {FORMAT_ONLY, DATE_ONLY, *(f"{name}_only" for name in measures.study["baselines"])}
    nudges = dict.fromkeys(roots, 0.03) | dict.fromkeys((BACKGROUND_ONLY, AGE_SEX_ONLY), -0.03)
    return dict(sorted(telling, key=lambda item: -item[1].value - nudges.get(item[0], 0)))


def verdict_on_speaker(measures: Measures, system: str, group: str, score: Measure) -> Verdict:
    """The verdict if age and sex were the only other things that a system could hear."""
    checked = tuple(name for name in ("age", "sex") if _is_known(measures, system, group, name))
    unchecked = tuple(name for name in ("age", "sex") if name not in checked)
    strongest = next((name for name in rivals(measures, system, group) if name in OF_THE_SPEAKER), None)
    if strongest == AGE_SEX_ONLY and "sex" in unchecked:
        strongest = AGE_ONLY
    reading = _reading(measures, system, group, score, strongest=strongest, checked=checked)
    return Verdict(reading, strongest if reading in (Reading.EXPLAINED, Reading.TOO_FEW) else None, checked, unchecked)


def _reading(
    measures: Measures, system: str, group: str, score: Measure, *, strongest: str | None, checked: tuple[str, ...]
) -> Reading:
    def get(metric: str) -> Measure | None:
        return measures.get(system, group, measures.binary, metric)

    chance = measures.chance_of(*measures.audited)
    if not score.exceeds(chance):
        return Reading.CHANCE
    if not checked and not strongest:
        return Reading.UNCHECKED
    matched, over_age, added = get("matched_auc"), get("matched_gain_over_age"), get("gain_over_age_sex")
    kept = matched and matched.exceeds(0.5) and (over_age is None or over_age.exceeds(0))
    if checked and (kept or (added and added.exceeds(0) and "age" in checked)):
        return Reading.BEYOND
    if not strongest:
        baselines = measures.scored(list(OF_THE_SPEAKER), group, *measures.audited).values()
        return Reading.BALANCED if all(rival.falls_below(score.value) for rival in baselines) else Reading.TOO_FEW
    sides, loss = [get(f"matched_{side}_speakers") for side in ("disordered", "control")], get("matching_loss")
    if matched and loss and loss.exceeds(0) and all(side and side.value >= FEWEST_MATCHED for side in sides):
        little = LITTLE * (score.value - 0.5)
        # Matching within a few years leaves some age, so a system that hears it sharply stays above 0.5.
        if (over_age and over_age.falls_below(little)) or (not matched.exceeds(0.5) and matched.value - 0.5 < little):
            return Reading.EXPLAINED
    return Reading.TOO_FEW


def _is_known(measures: Measures, system: str, group: str, covariate: str) -> bool:
    if share := measures.get(system, group, "overall", f"{covariate}_known"):
        return share.value >= KNOWN_ENOUGH
    return f"{covariate}_only" in measures.baselines  # results of format 1

"""Words that the page, its files and the terminal share."""

import re

from phonascope.metrics.verdicts import Reading, Verdict

SYNTHETIC = "Synthetic voices: these scores say nothing about real patients."
METRICS = {
    "auc": "AUC",
    "balanced_accuracy": "balanced accuracy",
    "mae": "mean absolute error",
}
PROBLEMS = {"overall": "all classes", "detection": "detection", "disorder": "which disorder"}
CUES = {
    "age_sex_only": "age and sex",
    "date_only": "recording date",
    "duration_only": "recording length",
    "background_only": "background noise",
    "format_only": "file format (container, codec, bit depth, rate or band)",
    "level_only": "recording level",
    "noise_floor_only": "the noise floor",
    "pauses_only": "the pauses around the voice",
    "pitch_only": "sex, as judged from high or low pitch",
}
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]")


def printable(text: str) -> str:
    """Without control characters, which XML forbids and terminals obey."""
    return UNPRINTABLE.sub(" ", text)


def listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def cue(baseline: str) -> str:
    """What a baseline is told, in words."""
    return CUES.get(baseline, baseline.removesuffix("_only"))


def verdict_text(verdict: Verdict) -> str:
    """A few words that follow a system's name in a table."""
    cause, checked = cue(verdict.cause or ""), listed(list(verdict.checked))
    unchecked = f"not checked against {' or '.join(verdict.unchecked)}" if verdict.unchecked else ""
    text = {
        Reading.CHANCE: "not shown to beat chance",
        Reading.EXPLAINED: f"explained by {cause}",
        Reading.RIVALLED: f"could be explained by {cause}",
        Reading.PARTLY: f"may partly come from {cause}",
        Reading.TOO_FEW: f"could be explained by {cause or checked}: matched data too few to tell",
        Reading.BEYOND: f"hears more than {checked}",
        Reading.BALANCED: f"classes are alike in {checked}",
        Reading.UNCHECKED: "",
    }[verdict.reading]
    return "; ".join(filter(None, [text, "" if verdict.reading is Reading.CHANCE else unchecked]))


def of_100(share: float) -> str:
    return f"{100 * share:.0f}"

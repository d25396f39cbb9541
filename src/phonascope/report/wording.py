"""Words that the page, its files and the terminal share."""

import re

SYNTHETIC = "Synthetic voices: these scores say nothing about real patients."
METRICS = {"auc": "AUC", "matched_auc": "matched AUC", "balanced_accuracy": "balanced accuracy"}
PROBLEMS = {"overall": "all classes", "detection": "detection", "disorder": "which disorder"}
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
    known = {"age_sex_only": "age and sex", "date_only": "recording date", "background_only": "background noise"}
    return known.get(baseline, baseline.removesuffix("_only"))

"""A study's `target`: each recording's number, and bands of those by which the folds are balanced."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence

from phonascope.cohorts.classes import Classify, Verdict
from phonascope.corpora.base import Recording, Source
from phonascope.corpora.cells import meaning
from phonascope.errors import PhonascopeError, some
from phonascope.text import canonical

NUMBER = re.compile(r"[^\W\d]?\s?(-?\d+(?:[.,]\d+)?)\s?%?")  # also G2, as GRBAS is written
WORDS = (
    *(["normal", "mild", "moderate", "severe"], ["normal", "slight", "moderate", "severe"]),
    *(["normal", "leicht", "mittel", "schwer"], ["normal", "leve", "moderado", "severo"]),
)
MOST_GRADES = 7
BANDS = 4
WHOLE = "all values"


def rater(
    recordings: Sequence[Recording],
    cell: Callable[[Recording], str | None],
    target: str,
    grades: Sequence[str],
    among: Classify | None,
) -> Classify:
    """`among` says which recordings the study's `classes` take in."""
    texts = {meaning(cell(recording) or "") for recording in recordings} - {""}
    scale = list(map(canonical, grades)) or next((words for words in WORDS if texts <= set(words)), [])
    values = {text: _number(text, scale) for text in texts}
    if len(unread := sorted(text for text in texts if values[text] is None)) > len(texts) / 2:
        raise PhonascopeError(
            f"the target {target!r} holds {some(map(repr, unread))}, which are no numbers. Write numbers, or list "
            "the grades in order under `grades` in a config"
        )
    if len(set(values.values()) - {None}) < 2:
        raise PhonascopeError(f"the target {target!r} has fewer than two different values")
    _require_one_rating(recordings, [values.get(meaning(cell(each) or "")) for each in recordings], target)

    def verdict(recording: Recording) -> Verdict:
        _, unwanted, unusable, _ = among(recording) if among else Verdict(WHOLE)
        if not (text := meaning(cell(recording) or "")):
            return Verdict(WHOLE, unwanted or f"not rated: it has no {target}")
        return Verdict(
            WHOLE, unwanted, f"unreadable target: {text!r}" if values[text] is None else unusable, values[text]
        )

    return verdict


def bands(values: Sequence[float]) -> list[int]:
    if are_grades(values):
        return [int(value) for value in values]
    ordered = sorted(values)
    edges = [ordered[len(ordered) * step // BANDS] for step in range(1, BANDS)]
    return [bisect_left(edges, value) for value in values]


def are_grades(values: Sequence[float]) -> bool:
    return all(value % 1 == 0 for value in values) and max(values) - min(values) < MOST_GRADES


def _require_one_rating(recordings: Sequence[Recording], ratings: Sequence[float | None], target: str) -> None:
    first: dict[Source, float] = {}
    for recording, rating in zip(recordings, ratings, strict=True):
        if rating is not None and recording.source.path and first.setdefault(recording.source, rating) != rating:
            raise PhonascopeError(
                f"{recording.id!r} repeats a recording with another {target}. Give each recording one row, with the "
                "mean of its ratings"
            )


def _number(text: str, scale: Sequence[str]) -> float | None:
    if scale:
        return float(scale.index(text)) if text in scale else None
    return float(match[1].replace(",", ".")) if (match := NUMBER.fullmatch(text)) else None

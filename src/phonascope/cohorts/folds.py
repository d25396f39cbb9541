"""The outer folds. They are stored as data, so every system and baseline is tested on the same speakers."""

from collections import Counter
from collections.abc import Sequence

from phonascope.cohorts.eligibility import Entry
from phonascope.cohorts.partitions import TEST, roles
from phonascope.cohorts.targets import bands
from phonascope.config.study import Folds
from phonascope.corpora.speakers import alike_speakers, speaker_codes
from phonascope.errors import PhonascopeError
from phonascope.text import in_natural_order

FoldId = tuple[int, int]  # repeat, fold


def fold_ids(entries: Sequence[Entry], folds: Folds | None) -> list[FoldId]:
    """The folds that are run. Without `folds` there is one: the test corpus."""
    if folds is None or roles(entry.fold for entry in entries):
        return [(0, 0)]
    count = len(_given_folds(entries, folds)) if folds.given else folds.count
    return [(repeat, fold) for repeat in range(folds.repeats) for fold in range(count)][: folds.first]


def require_disjoint(entries: Sequence[Entry]) -> None:
    """Refuse a given assignment that has a speaker in two folds."""
    first: dict[str, Entry] = {}
    person = alike_speakers(entry.speaker for entry in entries if entry.fold)
    for entry in entries:
        if (other := first.setdefault(person.get(entry.speaker, entry.speaker), entry)).fold != entry.fold:
            also = "" if other.speaker == entry.speaker else f", also written {other.speaker!r},"
            raise PhonascopeError(
                f"the speaker {entry.speaker!r}{also} is in the folds {other.fold!r} and {entry.fold!r}, so a "
                "model would be tested on someone it has heard. Give each speaker one fold"
            )


def tested_rows(members: Sequence[Entry], planned: Sequence[Entry], folds: Folds, seed: int) -> dict[FoldId, list[int]]:
    """Which of a group's `members` each fold tests. `planned` are the study's entries before any audio was read."""
    ids = fold_ids(planned, folds)
    if parts := roles(entry.fold for entry in planned):
        return {ids[0]: [row for row, entry in enumerate(members) if parts[entry.fold or ""] == TEST]}
    if folds.given:
        names = _given_folds(planned, folds)
        return {(0, k): [row for row, entry in enumerate(members) if entry.fold == names[k]] for _, k in ids}

    from sklearn.model_selection import StratifiedGroupKFold

    values = [entry.value for entry in members if entry.value is not None]
    labels = bands(values) if values else [entry.label for entry in members]
    if max(Counter(labels).values()) < folds.count:  # too few to be spread over the folds
        labels = [0] * len(members)
    speakers = speaker_codes([entry.speaker for entry in members])
    dealt = {
        (repeat, fold): test.tolist()
        for repeat in range(ids[-1][0] + 1)
        for fold, (_, test) in enumerate(
            StratifiedGroupKFold(folds.count, shuffle=True, random_state=seed + repeat).split(labels, labels, speakers)
        )
    }
    return {fold: dealt[fold] for fold in ids}


def _given_folds(entries: Sequence[Entry], folds: Folds) -> list[str]:
    if folds.by == "speaker_number":
        return [str(fold) for fold in range(folds.count)]
    return in_natural_order(entry.fold for entry in entries if entry.fold)

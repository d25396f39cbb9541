"""A cohort of pairs: a patient and a control of the same sex and about the same age."""

from collections import defaultdict
from collections.abc import Sequence

from phonascope.cohorts.eligibility import Entry


def matched_pairs(entries: Sequence[Entry], *, control: str | None, years: float) -> set[str]:
    """The recordings in disjoint pairs of a patient and a control.

    The closest ages pair first. Pairing as many as possible would make the patient the older one in nearly every pair.
    """
    paired: set[str] = set()
    for tolerance in [years * step / 12 for step in range(13)]:
        waiting: dict[tuple[str, str | None, bool], list[Entry]] = defaultdict(list)
        for entry in sorted(entries, key=lambda entry: (entry.age, entry.speaker, entry.recording)):
            if entry.recording in paired:
                continue
            partners = waiting[entry.group, entry.sex, entry.label != control]
            if partners and (entry.age or 0) - (partners[-1].age or 0) <= tolerance:
                paired |= {entry.recording, partners.pop().recording}
            else:
                waiting[entry.group, entry.sex, entry.label == control].append(entry)
    return paired

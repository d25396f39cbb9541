"""That one speaker's id stands for one person."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from phonascope.corpora.cells import diagnoses_in, meaning
from phonascope.corpora.speakers import alike_speakers
from phonascope.corpora.table import Row
from phonascope.errors import PhonascopeError, setting

MOST_YEARS_APART = 15  # between two ages of one person, beyond the time between the recordings


def with_speaker_names(rows: Sequence[Row], *, by_class: bool) -> list[Row]:
    """One name for all spellings of an id. `by_class` says that an id in two classes stands for two people."""
    spellings: dict[str, str] = {"": ""}
    names = []
    for row in rows:
        written = " ".join(row.cells.get("speaker", "").split())
        names.append(spellings.setdefault(meaning(written), written))
    if by_class:
        names = _told_apart(names, [row.cells.get("label", "").casefold() for row in rows])
    return [
        row._replace(cells=row.cells | {"speaker": name}) if "speaker" in row.cells else row
        for row, name in zip(rows, names, strict=True)
    ]


def require_one_person_each(rows: Sequence[Row]) -> None:
    if clash := two_people_of_one_id(rows):
        by_class = setting("--numbered-by-class", "numbered_by_class: true")
        raise PhonascopeError(f"{clash}. Correct the id, sex or age. If ids start again in each class, use {by_class}.")


def two_people_of_one_id(rows: Sequence[Row]) -> str | None:
    """A description of the first id whose sexes or ages cannot be one person's."""
    first: dict[str, Row] = {}
    for row in rows:
        cells = row.cells
        if row.problem or not cells.get("speaker") or not (cells.get("sex") or cells.get("age")):
            continue
        if _differ(cells, (other := first.setdefault(meaning(cells["speaker"]), row)).cells):
            return (
                f"the speaker {cells['speaker']!r} is {_described(other.cells)} in {other.place}, but "
                f"{_described(cells)} in {row.place}"
            )
    return None


def _told_apart(names: list[str], labels: Sequence[str]) -> list[str]:
    """Each name after its class, if any id is in two. Labels that share a diagnosis are one class."""
    person, classes = alike_speakers(names), []
    owners: dict[str, dict[str, str]] = defaultdict(dict)  # for each id, the class of each of its diagnoses
    for name, label in zip(names, labels, strict=True):
        known, parts = owners[person[name]], diagnoses_in(label)
        classes.append(next((known[part] for part in parts if part in known), label))
        known |= dict.fromkeys(parts, classes[-1])
    if all(len(set(known.values())) < 2 for known in owners.values()):
        return names
    return [name and f"{label} {name}" for name, label in zip(names, classes, strict=True)]


def _differ(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    def both(column: str) -> bool:
        return bool(one.get(column) and other.get(column))

    if both("sex") and one["sex"] != other["sex"]:
        return True
    years = [cells.get("date", "")[:4] for cells in (one, other)]
    passed = int(years[0]) - int(years[1]) if all(map(str.isdecimal, years)) else 0
    return both("age") and abs(float(one["age"]) - float(other["age"]) - passed) > MOST_YEARS_APART


def _described(cells: Mapping[str, str]) -> str:
    person = {"female": "a woman", "male": "a man"}.get(cells.get("sex", ""), "a person")
    return f"{person} of {float(cells['age']):g}" if cells.get("age") else person

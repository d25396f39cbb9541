"""The recordings that a study uses, its folds, and the reason for every other recording."""

from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import pyarrow as pa

from phonascope.audio.adequacy import too_short
from phonascope.cohorts.copies import copy_groups
from phonascope.cohorts.eligibility import Entry, require_few_losses, require_speakers, usable
from phonascope.cohorts.folds import tested_rows
from phonascope.cohorts.matching import matched_pairs
from phonascope.cohorts.partitions import DEV
from phonascope.cohorts.roster import Roster
from phonascope.config.study import Cohort
from phonascope.corpora.speakers import speaker_codes
from phonascope.errors import PhonascopeError
from phonascope.spreadsheets import write_csv
from phonascope.tables import read_tables, write_table

TEXT = ("recording", "speaker", "label", "group", "diagnosis", "sex", "date", "task", "unit")
HEARD = (
    *("content", "duration", "pause_before", "pause_after", "level", "noise_floor", "container", "codec"),
    *("pitch", "clipped"),
    *("source_rate", "bandwidth", "background", "spectrum", "traits", "sketch", "note"),
)

Heard = dict[str, dict[str, Any]]  # each recording's inspection


def write_cohort(folder: Path, roster: Roster, *, inspections: Sequence[str], test_inspections: Sequence[str]) -> None:
    """Write `cohort.parquet`, `folds.parquet` and `excluded.csv`."""
    table = _inspected(inspections, roster.prefix)
    if test_inspections:
        table = pa.concat_tables([table, _inspected(test_inspections, "")])
    heard = {row["recording"]: row for row in table.select(["recording", "problem", "sounding_duration"]).to_pylist()}
    position = {recording: row for row, recording in enumerate(heard)}
    sides = [_after_listening(roster.entries, heard, roster.cohort)]
    sides.append(_after_listening(roster.test_entries, heard, roster.test_cohort) if roster.test_cohort else [])
    readable = usable([*sides[0], *sides[1]])
    repeats = _repeats(readable, table.take(pa.array([position[entry.recording] for entry in readable], pa.int64())))
    training, test = ([e._replace(unusable=repeats.get(e.recording, e.unusable)) for e in side] for side in sides)
    training = _finished(training, roster.cohort, roster.control)
    test = _finished(test, roster.test_cohort, roster.control) if roster.test_cohort else []
    require_speakers(training, roster.classes, roster.least_heard)

    # In an order that no name of a file has a part in, so that no result does.
    used, contents = usable([*training, *test]), table["content"].to_pylist()
    places = zip(speaker_codes([e.speaker for e in used]), (contents[position[e.recording]] for e in used), strict=True)
    used = [entry for _, entry in sorted(zip(places, used, strict=True), key=itemgetter(0))]
    external = {entry.recording for entry in test}
    write_table(folder / "folds.parquet", _folds(used, roster, external))
    columns = {name: pa.array([getattr(entry, name) for entry in used], pa.string()) for name in TEXT}
    columns["age"] = pa.array([entry.age for entry in used], pa.float64())
    columns["value"] = pa.array([entry.value for entry in used], pa.float64())
    columns["development"] = pa.array([roster.roles.get(entry.fold or "") == DEV for entry in used])
    columns["row"] = pa.array([entry.row for entry in used], pa.int64())
    columns["external"] = pa.array([entry.recording in external for entry in used])
    for index, name in enumerate(roster.baselines):
        columns[f"column:{name}"] = pa.array([entry.baselines[index] for entry in used], pa.string())
    table = table.take([position[entry.recording] for entry in used])
    write_table(folder / "cohort.parquet", pa.table(columns | {name: table[name] for name in HEARD}))
    left_out = [(e.recording, e.unwanted or e.unusable) for e in (*training, *test) if e.unwanted or e.unusable]
    write_csv(folder / "excluded.csv", ("recording", "reason"), left_out)


def _inspected(paths: Sequence[str], prefix: str) -> pa.Table:
    table = read_tables(paths)
    return table.set_column(0, "recording", pa.array([prefix + name for name in table["recording"].to_pylist()]))


def _after_listening(entries: Sequence[Entry], heard: Heard, cohort: Cohort) -> list[Entry]:
    def fault(entry: Entry) -> str | None:
        inspection = heard[entry.recording]
        return inspection["problem"] or too_short(inspection["sounding_duration"], least=cohort.min_duration)

    return [entry if entry.unusable else entry._replace(unusable=fault(entry)) for entry in entries]


def _repeats(entries: Sequence[Entry], inspected: pa.Table) -> dict[str, str]:
    """The same audio twice would leak across folds. Where its rows disagree, none can be trusted."""
    reasons: dict[str, str] = {}
    for first, *others in ([entries[row] for row in rows] for rows in copy_groups(inspected)):
        differ = [
            name
            for name in ("speaker", "label", "value")
            if any(getattr(e, name) != getattr(first, name) for e in others)
        ]
        cause = f"same audio under another {differ[0]}" if differ else "repeated audio"
        reasons |= {entry.recording: f"{cause}: as {first.recording}" for entry in others}
        if differ:
            reasons[first.recording] = f"{cause}: as {others[0].recording}"
    return reasons


def _finished(entries: list[Entry], cohort: Cohort, control: str | None) -> list[Entry]:
    require_few_losses(entries, cohort)
    if not cohort.matched:
        return entries
    paired = matched_pairs(usable(entries), control=control, years=cohort.matched_years)
    reason = "unmatched: no partner of the same sex and a similar age is left"
    return [e if e.recording in paired or e.unwanted or e.unusable else e._replace(unwanted=reason) for e in entries]


def _folds(used: Sequence[Entry], roster: Roster, external: set[str]) -> pa.Table:
    rows = []
    for group in roster.groups:
        members = [entry for entry in used if entry.group == group]
        if not members:
            raise PhonascopeError(f"no recording of the group {group!r} is usable; leave it out with `cohort.where`")
        if roster.folds:
            tests = tested_rows(members, usable(roster.entries), roster.folds, roster.seed)
        else:
            tests = {(0, 0): [row for row, entry in enumerate(members) if entry.recording in external]}
        for (repeat, fold), test in tests.items():
            _require_trainable(members, set(test), roster.classes, f"fold {fold} of the group {group!r}")
            place = {"group": group, "repeat": repeat, "fold": fold}
            rows += [
                place | {"recording": members[i].recording, "fold_name": members[i].fold or str(fold)} for i in test
            ]
    return pa.Table.from_pylist(rows)


def _require_trainable(members: Sequence[Entry], test: set[int], classes: Sequence[str], fold: str) -> None:
    if not test:
        raise PhonascopeError(f"{fold} tests no recording. Add speakers, or change `folds` or `split_by`")
    for name in classes:
        if len({entry.speaker for row, entry in enumerate(members) if entry.label == name and row not in test}) < 2:
            raise PhonascopeError(
                f"{fold} trains on fewer than 2 speakers of {name!r}. Add speakers, or change `folds`"
            )

"""A user's own labelled recordings, be they listed in a sheet or laid out in a folder."""

import os
import re
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from phonascope.corpora.base import Corpus, Recording, Source
from phonascope.corpora.cells import diagnoses_in, meaning, task_in
from phonascope.corpora.reading import Reading
from phonascope.corpora.rows import KNOWN, RowReader
from phonascope.corpora.table import Row
from phonascope.text import legible

UNTREATED = frozenset({"", "no", "n", "nein", "none", "false", "0"})
BIRTH_DATE = re.compile(
    r"birth ?_?(?:da|year)|of[ _]?birth|^birth$|^born|\bd\.?o\.?b\b|geb(?:urts|oren|\.)|nasc|naiss|nacim"
)
DECIMAL_COMMA = re.compile(r"(?!-?[1-9]\d{0,2},\d{3}$)-?\d+(?:[. \xa0]\d{3})*,\d+")  # not 1,234: a thousand?


class Labelled(Reading, Corpus):
    path: str

    @abstractmethod
    def rows(self, path: Path) -> tuple[RowReader, list[Row]]:
        """Before speakers' tables and TextGrids have added to them."""

    def recordings(self) -> list[Recording]:
        return self.read()[0]

    def read(self) -> tuple[list[Recording], list[str]]:
        """The recordings, and sentences on how they were read."""
        path = Path(self.path).expanduser().absolute()
        reader, listed = self.rows(path)
        rows, sources = zip(*reader.completed(listed), strict=True)
        labels = _labels(rows)
        others = dict.fromkeys(name for row in rows for name in row.cells if name == "visit" or name not in KNOWN)
        columns = [name for name in others if not BIRTH_DATE.search(name)]
        recordings = [
            _recording(row, source._replace(channel=self.channel), label, columns)
            for row, source, label in zip(rows, sources, labels, strict=True)
        ]
        return _mark_repeats(recordings, rows), reader.remarks


def _labels(rows: Sequence[Row]) -> list[str]:
    written = [legible(row.cells.get("label", "")) for row in rows]
    signs = "+" in written  # beside it, a dash is no empty cell
    return ["-" if signs and text in ("-", "–", "−") else meaning(text).rstrip(".") for text in written]


def _recording(row: Row, source: Source, label: str, columns: Sequence[str]) -> Recording:
    cells, problem = row.cells, row.problem
    path, speaker = legible(cells["path"]), legible(cells.get("speaker", ""))
    if not (path and speaker):
        name = "speaker" if path else "path"
        problem = problem or f"no {name}: {row.place} has {repr(cells[name]) if cells.get(name) else 'none'}"
    elif path[1:3] in (":\\", ":/") or "\0" in path:
        problem = problem or f"unusable path: {row.place} is not a path here; write it relative to the sheet"
    end = f"{source.end:.3f}" if source.end else ""
    stretch = f" {source.start or 0:.3f}-{end}" if source.is_stretch else ""
    treated = cells.get("treated", "")
    return Recording(
        id=cells.get("id") or (path and path + stretch) or row.place,
        source=source,
        speaker=speaker,
        diagnoses=diagnoses_in(label),
        task=task_in(cells),
        sex=cells.get("sex") or None,
        age=float(cells["age"]) if cells.get("age") else None,
        date=cells.get("date") or None,
        treated=None if meaning(treated) in UNTREATED else treated,
        columns={name: _with_decimal_point(legible(cells.get(name, ""))) for name in columns},
        label=label,
        row=None if row.file else row.number,
        problem=problem,
    )


def _with_decimal_point(text: str) -> str:
    return re.sub(r"[.\s]", "", text).replace(",", ".") if "," in text and DECIMAL_COMMA.fullmatch(text) else text


def _mark_repeats(recordings: list[Recording], rows: Sequence[Row]) -> list[Recording]:
    """Use each file or stretch once, and not at all if its rows disagree. Make the ids unique."""
    by_sound, labelled = defaultdict(list), any(recording.label for recording in recordings)
    for i, recording in enumerate(recordings):
        if not recording.problem and (recording.label or not labelled):
            by_sound[recording.source._replace(path=os.path.normpath(recording.source.path))].append(i)
    for same in (same for same in by_sound.values() if len(same) > 1):
        first, *later = same
        rivals = [i for i in later if _identity(recordings[i]) != _identity(recordings[first])]
        if rivals:
            places = f"{rows[first].place} and {rows[rivals[0]].place}"
            problem = f"conflicting rows: {places} give one file different speakers or labels"
        else:
            problem = f"repeated row: the file is already in {rows[first].place}"
        for i in same if rivals else later:
            recordings[i] = replace(recordings[i], problem=problem)

    owners: dict[str, int] = {}
    for i in sorted(
        range(len(rows)), key=lambda i: (bool(recordings[i].problem), not recordings[i].label)
    ):  # usable rows keep their id
        while (owner := owners.setdefault(recordings[i].id, i)) != i:
            taken = recordings[i]
            stretches = taken.source.is_stretch and taken.source.path == recordings[owner].source.path
            repeated = (
                None
                if stretches or (labelled and not taken.label)
                else f"repeated id: {taken.id!r} is already in {rows[owner].place}"
            )
            recordings[i] = replace(taken, id=f"{taken.id} ({rows[i].place})", problem=taken.problem or repeated)
    return recordings


def _identity(recording: Recording) -> tuple[str, frozenset[str]]:
    return recording.speaker, frozenset(recording.diagnoses)

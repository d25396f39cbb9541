"""Recordings that are named on a command line: files, folders and sheets. They need no labels."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from phonascope.corpora.base import Source
from phonascope.corpora.cells import task_in
from phonascope.corpora.reading import Reading
from phonascope.corpora.rows import RowReader
from phonascope.corpora.suffixes import SHEET_SUFFIXES
from phonascope.corpora.table import Row
from phonascope.errors import PhonascopeError, UnusableRecording
from phonascope.text import legible

Paths = str | Path | Iterable[str | Path]

CARRIED = ("start", "end", "speaker", "date", "visit", "task")

logger = logging.getLogger("phonascope")


class Listed(NamedTuple):
    path: str  # as the user wrote it
    source: Source
    task: str | None
    sex: str | None
    age: float | None
    details: Mapping[str, str | float | None]  # those of CARRIED that any of the recordings has
    problem: str | None

    def usable_source(self) -> Source:
        if self.problem:
            raise UnusableRecording(self.problem)
        return self.source


def file_by_file(recordings: Sequence[Listed]) -> list[int]:
    """Their indices, in an order in which each file is decoded once for all its stretches."""
    return sorted(range(len(recordings)), key=lambda row: recordings[row].source.path)


def list_recordings(paths: Paths, reading: Reading, *, channel: int | None, strict: bool = False) -> list[Listed]:
    """With `strict`, a column of sexes, ages or dates that cannot be read is refused."""
    given = [Path(name).expanduser() for name in ([paths] if isinstance(paths, str | Path) else paths)]
    found: list[tuple[Row, Source]] = []
    for is_sheet, group in groupby(given, key=lambda path: path.suffix.lower() in SHEET_SUFFIXES and not path.is_dir()):
        if not is_sheet:
            found += _of_files(group, RowReader(reading, Path.cwd(), strict=strict))
        for sheet in group if is_sheet else []:
            reader = RowReader(reading, sheet.absolute().parent, strict=strict)
            found += reader.completed([row for row in reader.of_sheet(sheet, ["path"]) if row.cells["path"]])
    if not found:
        raise PhonascopeError(f"there are no recordings in {', '.join(map(str, given))}")
    carried = [name for name in CARRIED if any(name in row.cells for row, _ in found)]
    return [_listed(row, source._replace(channel=channel), carried) for row, source in found]


def _of_files(paths: Iterable[Path], reader: RowReader) -> list[tuple[Row, Source]]:
    files = [
        str(file)
        for path in paths
        for file in ([path / row.cells["path"] for row in reader.of_folder(path)] if path.is_dir() else [path])
    ]
    for remark in reader.remarks:
        logger.warning("%s", remark)
    rows = [Row(0, {"path": file}, file=legible(file)) for file in files]
    return reader.completed(reader.named(rows)) if rows else []


def _listed(row: Row, source: Source, carried: list[str]) -> Listed:
    cells = {name: legible(cell) for name, cell in row.cells.items()}
    details = {name: getattr(source, name) if name in ("start", "end") else cells.get(name) or None for name in carried}
    age = float(cells["age"]) if cells.get("age") else None
    return Listed(cells["path"], source, task_in(cells), cells.get("sex") or None, age, details, row.problem)

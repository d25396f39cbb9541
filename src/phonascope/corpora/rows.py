"""A row for each recording of a user's sheet or folder, with all that names, tables and TextGrids add to it."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path, PurePosixPath

from phonascope.corpora.base import Source
from phonascope.corpora.cells import meaning, parse_cells, parse_seconds
from phonascope.corpora.headers import OF_SPEAKERS, SYNONYMS
from phonascope.corpora.names import part_names, with_named_parts
from phonascope.corpora.paths import Files
from phonascope.corpora.people import require_one_person_each, two_people_of_one_id, with_speaker_names
from phonascope.corpora.reading import Reading
from phonascope.corpora.search import files_under
from phonascope.corpora.speaker_tables import joined, share_ids
from phonascope.corpora.stretches import marked_stretches
from phonascope.corpora.suffixes import AUDIO_SUFFIXES
from phonascope.corpora.table import MissingColumn, Row, Table, read_table
from phonascope.corpora.typed import with_typed_cells
from phonascope.errors import PhonascopeError, setting, some
from phonascope.text import canonical, legible

KNOWN = ("path", "speaker", "label", "id", "task", "sex", "age", "date", "treated", "visit", "start", "end")
TYPED = ("sex", "age", "date")
WHY_SPEAKER = (
    "Without speakers, one person's recordings could be in both the training and the test folds, and the scores would "
    "reward recognising people instead of disorders. "
)


class RowReader:
    """`remarks` says how the data was read. Unless `strict`, a sex, age or date that cannot be read is unknown."""

    def __init__(self, reading: Reading, folder: Path, *, strict: bool = True) -> None:
        self.remarks: list[str] = []
        self._reading, self._files, self._strict = reading, Files(folder), strict
        self._found: set[str] = set()  # the columns that some table had

    def of_sheet(self, path: Path, required: Sequence[str]) -> list[Row]:
        named = [name for name in required if name not in part_names(self._reading.name)]
        rows = self._table(path, named, SYNONYMS)
        return self.named(rows)

    def of_folder(self, folder: Path) -> list[Row]:
        """With paths from `folder`."""
        paths = sorted(path[len(str(folder)) :].lstrip("/") for path, _ in files_under(folder))
        others = Counter(
            PurePosixPath(path).suffix.lower() for path in paths if not path.lower().endswith(AUDIO_SUFFIXES)
        )
        del others[".textgrid"], others[".dat"]
        if others:
            kinds = some(f"{count} {legible(ending) or 'without an ending'}" for ending, count in others.most_common())
            self.remarks.append(f"Skipped in {legible(folder.name)}, as no audio or video: {kinds}.")
        audio = [path for path in paths if path.lower().endswith(AUDIO_SUFFIXES)]
        return [Row(number, {"path": path}, file=legible(path)) for number, path in enumerate(audio, 1)]

    def named(self, rows: list[Row]) -> list[Row]:
        if not self._reading.name or not rows:
            return rows
        rows = with_named_parts(rows, self._reading.name)
        typed = [name for name in TYPED if name in part_names(self._reading.name)]
        return with_typed_cells(rows, self._reading, typed, needed=self._strict)

    def speaker_table(self, path: str) -> list[Row]:
        return self._table(Path(path).expanduser(), ["speaker"], OF_SPEAKERS)

    def completed(self, rows: list[Row]) -> list[tuple[Row, Source]]:
        tables = [(table, self.speaker_table(table.path)) for table in self._reading.speakers]
        for table, people in tables:
            name = legible(Path(table.path).name)
            rows, strangers = joined(rows, people, name=name, label=table.label)
            if strangers:
                self.remarks.append(f"{strangers} recordings are of speakers who are not in {name}.")
        if tables and (unknown := sum("sex" not in row.cells and "age" not in row.cells for row in rows)):
            self.remarks.append(f"{unknown} recordings get neither a sex nor an age from any table.")
        for ours, theirs in self._reading.columns.items():
            if theirs and self._found and canonical(ours) not in self._found:
                raise PhonascopeError(f"no table has the header {theirs!r}, which is named for {ours!r}.")
        restarts = share_ids([people for table, people in tables if table.label]) and two_people_of_one_id(rows)
        if restarts:
            self.remarks.append(f"Ids are taken to start again in each class, since {restarts}.")
        rows = with_speaker_names(rows, by_class=self._reading.numbered_by_class or bool(restarts))
        if self._strict:
            require_one_person_each(rows)
        return [stretch for row in rows for stretch in self._stretches(row)]

    def _stretches(self, row: Row) -> list[tuple[Row, Source]]:
        path, rows = self._files.meant_by(row.cells["path"]), [row]
        whole = not meaning(row.cells.get("start", "")) and not meaning(row.cells.get("end", ""))
        if (
            whole
            and self._reading.tier is not False
            and (grid := self._files.with_ending(path.rpartition(".")[0], ".textgrid"))
        ):
            rows = marked_stretches(row, grid, self._reading.tier)
        return [_with_source(each, path) for each in rows]

    def _table(self, path: Path, required: Collection[str], synonyms: dict[str, str]) -> list[Row]:
        rows = self._read(path, required, synonyms)
        self._found |= set(rows.headers)
        read_as = [
            name if canonical(header := rows.headers[name]) == name else f"{header!r} as {name}"
            for name in KNOWN
            if name in rows.headers and not (name == "id" and rows.headers["id"] == rows.headers.get("speaker"))
        ]
        if (remark := f"Columns of {legible(path.name)}: {', '.join(read_as)}.") not in self.remarks:
            self.remarks.append(remark)
        try:
            if not rows:
                raise PhonascopeError("it has no rows below its header.")
            _require_times(rows)
            return with_typed_cells(
                rows, self._reading, [name for name in TYPED if name in rows.headers], needed=self._strict
            )
        except PhonascopeError as error:
            raise PhonascopeError(f"{path}: {error}") from None

    def _read(self, path: Path, required: Collection[str], synonyms: dict[str, str]) -> Table:
        """Among several tables, a header that `columns` names need be in only one."""
        columns = {canonical(ours): theirs for ours, theirs in self._reading.columns.items()}
        settings = self._reading.model_dump(include={"encoding", "worksheet"})
        while True:
            try:
                return read_table(path, list(required), optional=KNOWN, columns=columns, synonyms=synonyms, **settings)
            except MissingColumn as error:
                if not self._reading.speakers or columns.keys().isdisjoint(error.names):
                    raise _with_advice(error) from None
                columns = {ours: theirs for ours, theirs in columns.items() if ours not in error.names}


def _with_advice(error: MissingColumn) -> PhonascopeError:
    why, name = WHY_SPEAKER if "speaker" in error.names else "", error.names[0]
    flag = setting(f'--column "{name}=YOUR HEADER"', f"columns: {{{name}: YOUR HEADER}}")
    return PhonascopeError(f"{error} {why}Add the column, or name yours with {flag}.")


def _require_times(rows: Sequence[Row]) -> None:
    for name in ("start", "end"):
        results = [parse_cells(row.cells, {name: parse_seconds}) for row in rows if meaning(row.cells.get(name, ""))]
        if results and all(fault for _, fault in results):
            ignoring = setting(f"--ignore {name}", f"columns: {{{name}: null}}")
            raise PhonascopeError(
                f"the column {name!r} holds no times in a recording ({results[0][1]}). Use {ignoring}."
            )


def _with_source(row: Row, path: str) -> tuple[Row, Source]:
    times, fault = parse_cells(row.cells, {"start": parse_seconds, "end": parse_seconds})
    if not fault and times["end"] is not None and times["end"] <= (times["start"] or 0):
        fault = "impossible stretch: it ends before it starts"
    if fault:
        return row._replace(problem=row.problem or f"{fault} ({row.place})"), Source(path)
    return row, Source(path, **times)

"""A table, and its forms as CSV, LaTeX and plain text."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Literal

from phonascope.metrics.stored import Measure, Measures, number
from phonascope.report.latex import Column, float_tables
from phonascope.report.wording import SYNTHETIC, printable
from phonascope.spreadsheets import write_csv

MEANS = "Means over folds, with 95 % intervals. The rows ending in _only are baselines."

Cell = str | int | float | Measure | None
Display = Literal["open", "folded", "file"]


@dataclass
class Table:
    name: str  # of its files
    title: str
    caption: str
    header: list[str]
    rows: list[list[Cell]]
    display: Display = "open"
    grouped: bool = False  # the first column names the group, and the page makes headings of it

    def __post_init__(self) -> None:
        """Drop the columns that this study has nothing for."""
        kept = [index for index in range(len(self.header)) if any(row[index] is not None for row in self.rows)]
        self.header = [self.header[index] for index in kept]
        self.rows = [[row[index] for index in kept] for row in self.rows]

    @property
    def numeric(self) -> list[bool]:
        return [not any(isinstance(cell, str) for cell in column) for column in zip(*self.rows, strict=True)]

    @property
    def spans(self) -> list[tuple[str, int]]:
        """For headers of the form "class: metric", each class and how many columns it covers."""
        tops = [name.rpartition(": ")[0] for name in self.header[self.grouped :]]
        return [(top, len(list(run))) for top, run in groupby(tops)] if any(tops) else []

    def write(self, folder: Path, *, synthetic: bool) -> None:
        header, rows = self.flat()
        marks = ["synthetic"] if synthetic else []
        write_csv(folder / f"{self.name}.csv", header + ["Voices"] * len(marks), (row + marks for row in rows))
        (folder / f"{self.name}.tex").write_text(self.latex(synthetic=synthetic), encoding="utf-8")

    def flat(self) -> tuple[list[str], list[list[object]]]:
        """One number a cell: an interval's ends and a standard deviation get columns of their own."""
        columns: list[list[object]] = []
        header = []
        for name, cells in zip(self.header, zip(*self.rows, strict=True), strict=True):
            header.append(name)
            columns.append([cell.value if isinstance(cell, Measure) else cell for cell in cells])
            for part in "low", "high", "sd":
                values = [getattr(cell, part, None) for cell in cells]
                if any(value is not None for value in values):
                    header.append(f"{name}, {part}")
                    columns.append(list(values))
        return header, [list(row) for row in zip(*columns, strict=True)]

    def latex(self, *, synthetic: bool) -> str:
        caption = " ".join([f"{self.title}.", self.caption, *([SYNTHETIC] if synthetic else [])])
        columns = [
            Column(name, [(cell_text(cell), bracketed_spread(cell)) for cell in cells], numeric)
            for name, cells, numeric in zip(self.header, zip(*self.rows, strict=True), self.numeric, strict=True)
        ]
        if self.grouped and {row[0] for row in self.rows} == {"all"}:
            del columns[0]
        return float_tables(columns, caption=caption, label=f"tab:{self.name}")


def cell_text(cell: Cell) -> str:
    if isinstance(cell, Measure):
        return number(cell.value)
    if isinstance(cell, float):
        return number(cell)
    return "" if cell is None else printable(str(cell))


def cell_spread(cell: Cell) -> str:
    return cell.spread() if isinstance(cell, Measure) else ""


def bracketed_spread(cell: Cell) -> str:
    spread = cell_spread(cell)
    return spread if spread[:1] in "±" else f"({spread})"


def measures_table(measures: Measures, columns: Mapping[str, tuple[str, str]], caption: str = MEANS) -> Table:
    """The headline: a row for each system and baseline. `columns` has each title's problem and metric."""
    rows: list[list[Cell]] = [
        [group, system, *cells]
        for group in measures.groups
        for system in measures.systems + measures.baselines
        if any(cells := [measures.get(system, group, *key) for key in columns.values()])
    ]
    return Table("headline", "Systems and baselines", caption, ["Group", "System", *columns], rows, grouped=True)

"""Where the systems go wrong: by sex, age, diagnosis, site and device, and by recording."""

from phonascope.metrics.mistakes import most_often_wrong
from phonascope.metrics.stored import Measure, read_rows
from phonascope.report.section import Section, Sources
from phonascope.report.table import Cell, Display, Table

MOST_LISTED = 20


def section(sources: Sources) -> Section:
    stored = read_rows(sources.folder / "breakdowns.csv")
    divisions = dict.fromkeys(row["by"] for row in stored if row["by"] != sources.study["split_by"])
    tables = [breakdown(sources, sources.name(by), [row for row in stored if row["by"] == by]) for by in divisions]
    has_ages = any(row["by"] == "age" for row in stored)
    introduction = "A system that leans on age does well only at the ages typical of each class." if has_ages else ""
    return Section("Errors", introduction, [*tables, most_wrong(sources)])


def breakdown(sources: Sources, by: str, stored: list[dict[str, str]]) -> Table:
    parts: dict[tuple[str, str, str, int], dict[str, Measure]] = {}
    for row in stored:
        if row["metric"] == "recall":
            group, level, label = (sources.name(row[column]) for column in ("group", "level", "label"))
            key = group, level, label, int(row["speakers"])
            parts.setdefault(key, {})[sources.name(row["system"])] = Measure.of(row)
    rows: list[list[Cell]] = [[*key, *map(scores.get, sources.systems)] for key, scores in parts.items()]
    if by == "diagnosis":
        rows.sort(key=lambda row: (sources.groups.index(str(row[0])), -int(str(row[3]))))
    caption = "The share of recordings given their own class. A part with under three speakers has no interval."
    header = ["Group", by.capitalize(), "Class", "Speakers", *sources.systems]
    display: Display = "folded" if by in ("sex", "age", "diagnosis") else "open"
    return Table(f"by_{by}", f"Recall by {by}", caption, header, rows, display, grouped=True)


def most_wrong(sources: Sources) -> Table:
    rows: list[list[Cell]] = []
    cohort = sources.results.cohort
    in_sheet = "row" in cohort and cohort.row[sources.results.tested].notna().all()
    stored_rows = cohort.get("stored_row", cohort.index)  # a unit stands for its first recording
    for row, taken_for, wrong, tests in most_often_wrong(sources.results)[:MOST_LISTED]:
        label, diagnosis = cohort[["label", "diagnosis"]].iloc[row]
        detail = diagnosis if isinstance(diagnosis, str) and diagnosis != label else None
        rows.append(
            [
                int(cohort.row.iloc[row]) if in_sheet else int(stored_rows[row]) + 1,
                label,
                detail,
                sources.classes[taken_for],
                wrong,
                tests,
            ]
        )
    where = "your sheet" if in_sheet else "cohort.parquet, counted from 1"
    header = ["Row", "Class", "Diagnosis", "Mostly taken for", "Times wrong", "Times tested"]
    caption = f"Over every system and repeat. Listen to these, and check their labels. Rows are those of {where}."
    return Table("most_often_wrong", "Recordings most often wrong", caption, header, rows, "folded")

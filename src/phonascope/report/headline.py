"""The headline table, for the page and for the terminal. Standard library only."""

from pathlib import Path

from phonascope.metrics.names import AGE_ONLY, MEDIAN_ONLY
from phonascope.metrics.stored import Measure, Measures
from phonascope.metrics.verdicts import rivals, verdict
from phonascope.report.findings import rates
from phonascope.report.rating_findings import rating_findings, rating_table
from phonascope.report.table import MEANS, Cell, Table, cell_text, measures_table
from phonascope.report.wording import SYNTHETIC, counted, printable, verdict_text


def headline_table(measures: Measures) -> Table:
    columns = {"AUC": (measures.binary, "auc"), "Matched AUC": ("detection", "matched_auc")}
    accuracy = {"Balanced accuracy": ("overall", "balanced_accuracy")}
    caption = MEANS
    if len(measures.classes) == 2:
        columns |= accuracy
    else:
        stages = {"Detection": ("detection", "balanced_accuracy"), "Which disorder": ("disorder", "balanced_accuracy")}
        columns = accuracy | stages | columns
        caption += f" Balanced accuracy is over all classes, where chance is {measures.chance:.3f}"
        caption += "." if measures.study["control"] is None else ", and then for detection and among the disorders."
    if not any(measures.scored(measures.systems, group, *measures.main) for group in measures.groups):
        columns = {f"Recall of {name}": ("overall", f"recall_{name}") for name in measures.classes}
        caption = "The tested recordings lack a class, so there is no main score."
    columns = {  # a stage that no system has is not shown for the baselines alone
        title: key
        for title, key in columns.items()
        if any(measures.scored(measures.systems, group, *key) for group in measures.groups)
    }
    return measures_table(measures, columns, caption)


def headline(folder: Path) -> str:
    """A study's main scores beside its baselines, with its exclusions and notes, as plain text."""
    measures = Measures(folder)
    study, table = measures.study, (headline_table if measures.classes else rating_table)(measures)
    lines = [f"{study['study']}: {', '.join(measures.classes) or study['target']}; {study['folds']}"]
    if study["synthetic"]:
        lines.append(SYNTHETIC)
    for group in measures.groups:
        cues = [name for system in measures.systems if measures.classes for name in rivals(measures, system, group)]
        shown = {*measures.systems, AGE_ONLY, MEDIAN_ONLY, *cues}
        rows = [row[1:] for row in table.rows if row[0] == group and row[1] in shown]
        header = [measures.heading(group) or "System", *table.header[2:]]
        lines += ["", *aligned([header, *([cell_text(row[0]), *figures(row[1:])] for row in rows)])]
        said = (
            _readings(measures, group) if measures.classes else [each.lead for each in rating_findings(measures, group)]
        )
        lines += [f"  {sentence}" for sentence in said]
    lines += [
        "",
        "Means over folds, with a 95 % interval in brackets. Rows ending in _only are baselines; the report has more.",
    ]
    if exclusions := measures.exclusions():
        total = counted(sum(count for _, count in exclusions), "recording")
        lines.append(f"Excluded {total}: {', '.join(f'{reason} ({count})' for reason, count in exclusions)}")
    lines += [f"Note: {note}" for note in study["notes"]]
    return "\n".join(map(printable, lines))


def _readings(measures: Measures, group: str) -> list[str]:
    leader = measures.leading_system(group)
    readings = {name: (judged := verdict(measures, name, group)) and verdict_text(judged) for name in measures.systems}
    return ([rates(measures, leader, group).lead] if leader else []) + [
        f"{', '.join(system for system in readings if readings[system] == kind)}: {kind}"
        for kind in dict.fromkeys(filter(None, readings.values()))
    ]


def figures(cells: list[Cell]) -> list[str]:
    """Only the first keeps its interval, so that the table fits a terminal."""
    texts = [cell_text(cell) or "-" for cell in cells]
    if cells and isinstance(cells[0], Measure) and cells[0].low is not None:
        texts[0] += f" ({cells[0].spread(2)})"
    return texts


def aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]

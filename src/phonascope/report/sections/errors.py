"""Where the systems go wrong: by sex, age and diagnosis, and by recording."""

import numpy as np

from phonascope.report.measures import Measure, read_rows
from phonascope.report.section import Section, Sources
from phonascope.report.table import Cell, Table

MOST_LISTED = 20


def section(sources: Sources) -> Section:
    found = read_rows(sources.folder / "breakdowns.csv")
    divisions = [by for by in ("sex", "age", "diagnosis") if by != sources.study["split_by"]]
    tables = [breakdown(sources, by, [row for row in found if row["by"] == by]) for by in divisions]
    has_ages = any(row["by"] == "age" for row in found)
    introduction = "A system that leans on age does well only at the ages typical of each class." if has_ages else ""
    return Section("Errors", introduction, [*tables, most_wrong(sources)])


def breakdown(sources: Sources, by: str, found: list[dict[str, str]]) -> Table:
    parts: dict[tuple[str, str, str, int], dict[str, Measure]] = {}
    for row in found:
        if row["metric"] == "recall":
            group, level, label = (sources.name(row[column]) for column in ("group", "level", "label"))
            key = group, level, label, int(row["speakers"])
            parts.setdefault(key, {})[sources.name(row["system"])] = Measure.parse(
                row["value"], row["low"], row["high"]
            )
    rows: list[list[Cell]] = [[*key, *map(scores.get, sources.systems)] for key, scores in parts.items()]
    if by == "diagnosis":
        rows.sort(key=lambda row: (sources.groups.index(str(row[0])), -int(str(row[3]))))
    caption = "The share of recordings given their own class. A part with under three speakers has no interval."
    header = ["Group", by.capitalize(), "Class", "Speakers", *sources.systems]
    return Table(f"by_{by}", f"Recall by {by}", caption, header, rows, "folded", grouped=True)


def most_wrong(sources: Sources) -> Table:
    results, count = sources.results, len(sources.classes)
    votes = np.zeros((len(results.cohort), count), int)
    for answers in results.predictions.values():
        np.add.at(votes, (answers.rows, answers.predicted), 1)
    tests, mistakes = votes.sum(axis=1), votes * (np.arange(count) != results.labels[:, None])
    wrong = mistakes.sum(axis=1)
    doubt = np.zeros(len(wrong))  # breaks ties: how far the probabilities were from the truth
    for answers in results.predictions.values():
        if answers.probabilities is not None:
            np.add.at(doubt, answers.rows, 1 - answers.probabilities[np.arange(len(answers.rows)), answers.truth])
    rows: list[list[Cell]] = []
    for row in np.lexsort((-doubt, -wrong / np.maximum(tests, 1)))[:MOST_LISTED]:
        if wrong[row]:
            recording, label, diagnosis = results.cohort[["recording", "label", "diagnosis"]].iloc[row]
            detail = diagnosis if isinstance(diagnosis, str) and diagnosis != label else None
            rows.append(
                [recording, label, detail, sources.classes[mistakes[row].argmax()], int(wrong[row]), int(tests[row])]
            )
    header = ["Recording", "Class", "Diagnosis", "Mostly taken for", "Times wrong", "Times tested"]
    caption = "Over every system and repeat. Listen to these, and check their labels."
    return Table("most_often_wrong", "Recordings most often wrong", caption, header, rows, "folded")

"""The headline scores, and whether they come from the disorder."""

from typing import Any

from phonascope.metrics.matching import DAYS_APART, YEARS_APART
from phonascope.metrics.names import AGE_ONLY, AVERAGE, DATE_ONLY
from phonascope.metrics.stored import Measure, read_rows
from phonascope.metrics.verdicts import rivals, verdict
from phonascope.report.headline import headline_table
from phonascope.report.plot import BLUE, GREY, ORANGE, Plate, Plot
from phonascope.report.section import Section, Sources
from phonascope.report.table import Cell, Table
from phonascope.report.wording import METRICS, PROBLEMS, capitalised, cue, verdict_text

SIDES = ["Disordered speakers", "Control speakers"]


def section(sources: Sources) -> Section:
    introduction = "Every score is from speakers who had no part in fitting or choosing the model."
    compared = [differences(sources, over_age=False), differences(sources, over_age=True)]
    return Section("Scores", introduction, [overview(sources), headline_table(sources), *compared])


def confounds(sources: Sources) -> Section:
    introduction = "A system can score well by hearing who is old, or when and how a recording was made."
    if any(sources.scored(sources.systems, group, "detection", "matched_auc") for group in sources.groups):
        introduction += (
            " Matched AUC compares each disordered recording only with controls who are like it. A system hears "
            "more than age if it clearly beats age's own matched AUC, or if it clearly adds to a model of age and sex."
        )
    return Section(
        "Is it hearing the disorder?", introduction, [audit(sources), fall(sources), by_age(sources), by_date(sources)]
    )


def audit(sources: Sources) -> Table:
    rows: list[list[Cell]] = []
    for group in sources.groups:
        leader = sources.leading_system(group)
        telling = rivals(sources, leader, group) if leader else {}
        scores = sources.scored(sources.baselines, group, *sources.audited)
        for name in sorted(scores, key=lambda name: -scores[name].value):
            rows.append([group, name, capitalised(cue(name)), scores[name], "yes" if name in telling else "no"])
    header = [
        "Group",
        "Baseline",
        "Is told only",
        capitalised(METRICS[sources.audited[1]]),
        "Could account for some of the score",
    ]
    caption = "Something that is the same in every recording has no row."
    return Table("audit", "What else tells the classes apart", caption, header, rows, grouped=True)


def dots(plot: Plot, rows: list[str], scores: dict[str, Measure], label: str, shift: float = 0, **style: Any) -> None:
    """A dot and its interval on each name's row."""
    if not scores:
        return
    places = [rows.index(name) + shift for name in scores]
    lows = [measure.value if measure.low is None else measure.low for measure in scores.values()]
    highs = [measure.value if measure.high is None else measure.high for measure in scores.values()]
    plot.axes.hlines(places, lows, highs, color=style["color"], linewidth=1.2)
    plot.line([measure.value for measure in scores.values()], places, label, linestyle="", **style)


def mark_chance(plot: Plot, chance: float) -> None:
    plot.axes.axvline(chance, color=GREY, linestyle=":", linewidth=1)
    plot.axes.grid(axis="x")
    plot.axes.locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])
    plot.axes.set_xlim(max(plot.axes.get_xlim()[0] - 0.02, 0), 1.01)


def overview(sources: Sources) -> Plate:
    panels, metric = [], capitalised(METRICS[sources.main[1]])
    for group in sources.groups:
        systems, baselines = (
            sources.scored(names, group, *sources.main) for names in (sources.systems, sources.baselines)
        )
        if rows := [*systems, *baselines]:
            plot = Plot(sources.title(group, metric), x=metric, rows=rows)
            dots(plot, rows, systems, "hears the voice", color=BLUE, marker="o")
            dots(plot, rows, baselines, "baseline", color=GREY, marker="s")
            mark_chance(plot, sources.chance)
            panels.append(sources.finish(plot, "scores", group))
    return Plate(
        "Main score", "Lines are 95 % intervals, and the dotted line is chance. Further right is better.", panels
    )


def fall(sources: Sources) -> Plate:
    panels = []
    for group in sources.groups:
        if matched := sources.scored([*sources.systems, AGE_ONLY], group, "detection", "matched_auc"):
            rows = list(matched)
            plot = Plot(sources.title(group, "AUC before and after matching"), x="AUC", rows=rows)
            plot.height *= 1.3
            plain = sources.scored(rows, group, "detection", "auc")
            dots(plot, rows, plain, "all speakers", -0.16, color=BLUE, marker="o")
            dots(plot, rows, matched, "matched", 0.16, color=ORANGE, marker="D")
            mark_chance(plot, 0.5)
            panels.append(sources.finish(plot, "matched", group))
    return Plate(
        "What matching leaves", "The fall from circle to diamond is what matching on age and sex removes.", panels
    )


def matched_rows(sources: Sources, prefix: str, baseline: str, extra: list[str]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for group in sources.groups:
        for system in sources.scored([*sources.systems, baseline], group, "detection", f"{prefix}_speakers"):
            scores = [sources.get(system, group, "detection", metric) for metric in ["auc", f"{prefix}_auc", *extra]]
            sides = [
                sources.get(system, group, "detection", f"{prefix}_{side}_speakers")
                for side in ("disordered", "control")
            ]
            rows.append([group, system, *scores, *(int(side.value) for side in sides if side)])
    return rows


def by_age(sources: Sources) -> Table:
    rows = matched_rows(sources, "matched", AGE_ONLY, ["matched_gain_over_age", "gain_over_age_sex"])
    for row in rows:
        judged = verdict(sources, str(row[1]), str(row[0])) if row[1] in sources.systems else None
        row.append(verdict_text(judged) if judged else None)
    header = ["Group", "System", "AUC", "Matched AUC", "Over age's own", "Gain over age and sex", *SIDES, "Reading"]
    caption = (
        f"Controls are from the same fold and, where known, of the same sex and at most {YEARS_APART} years apart. "
        "The gain is the AUC of the system with age and sex, less that of age and sex alone."
    )
    return Table("matched_on_age", "Matched on age and sex", caption, header, rows, grouped=True)


def by_date(sources: Sources) -> Table:
    rows = matched_rows(sources, "date_matched", DATE_ONLY, ["date_matched_gain_over_date"])
    header = ["Group", "System", "AUC", "Matched AUC", "Over date's own", *SIDES]
    caption = f"Controls are from the same fold, of the same sex, and recorded within {DAYS_APART} days."
    return Table("matched_on_date", "Matched on recording date", caption, header, rows, "folded", grouped=True)


def differences(sources: Sources, *, over_age: bool) -> Table:
    """Between systems on the main score, or between each system and age alone in every problem."""
    rows: list[list[Cell]] = []
    for row in read_rows(sources.folder / "comparisons.csv"):
        group, system, against = (sources.name(row[key]) for key in ("group", "system", "against"))
        main = (row["problem"], row["metric"]) == sources.main
        stage = len(sources.classes) > 2 and row["metric"] == "balanced_accuracy"
        if (against == AGE_ONLY and (main or stage)) if over_age else (main and against in sources.systems):
            subject = PROBLEMS[row["problem"]] if over_age and stage else None
            difference = Measure.parse(row["difference"], row["low"], row["high"])
            p = float(row["p_holm"]) if row["p_holm"] else None
            ahead = (system if difference.value > 0 else against) if row["holds"] == "true" else "not shown"
            rows.append([group, subject, system, None if over_age else against, difference, p, ahead])
    rows.sort(key=lambda row: row[0] != AVERAGE)
    name, title = ("gain_over_age", "age alone") if over_age else ("differences", "each other")
    caption = (
        f"The difference in {METRICS[sources.main[1]]} on the same speakers. Intervals are for one pair; "
        "a system is ahead only where p is under 0.05 after Holm's correction."
    )
    header = ["Group", "Problem", "System", "Against", "Difference", "Holm's p", "Ahead"]
    return Table(name, f"Systems against {title}", caption, header, rows, "folded", grouped=True)

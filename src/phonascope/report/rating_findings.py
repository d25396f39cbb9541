"""The headline table and the findings of a study with a target. Standard library only."""

from phonascope.metrics.names import MEDIAN_ONLY, RATING
from phonascope.metrics.stored import Measure, Measures, read_rows
from phonascope.report.findings import Finding
from phonascope.report.table import Table, measures_table
from phonascope.report.wording import cue, listed
from phonascope.spreadsheets import as_cell

COLUMNS = {
    "Mean absolute error": "mae",
    "Pearson": "pearson",
    "Spearman": "spearman",
    "Weighted kappa": "weighted_kappa",
}


def rating_table(measures: Measures) -> Table:
    return measures_table(measures, {title: (RATING, metric) for title, metric in COLUMNS.items()})


def rating_findings(measures: Measures, group: str) -> list[Finding]:
    system, target = str(measures.leading_system(group)), measures.study["target"]
    baselines = [name for name in measures.baselines if not measures.may_hear_voice(name)]
    errors = measures.scored([system, *baselines], group, RATING, "mae")
    correlation = measures.get(system, group, RATING, "pearson")
    result = Finding(
        f"{system} misses {target} by {errors[system]} on average. "
        f"Always guessing the median misses by {errors[MEDIAN_ONLY]}.",
        f"Its correlation with the true values is {correlation}." if correlation else "",
    )
    unbeaten = [
        name
        for row in read_rows(measures.folder / "comparisons.csv")
        if (row["system"], row["group"]) == (as_cell(system), as_cell(group))
        and (name := measures.name(row["against"])) in baselines
        and not Measure.parse(row["difference"], row["low"], row["high"]).falls_below(0)
    ]
    if MEDIAN_ONLY in unbeaten:
        return [Finding(f"{system} is not shown to beat guessing the median.", warning=True), result]
    if unbeaten:
        best = min(unbeaten, key=lambda name: errors[name].value)
        lead = f"Its result could be explained by {cue(best)}, which alone misses by {errors[best]}."
        return [Finding(lead, "The system is not shown to do better than that.", warning=True), result]
    cues = listed([cue(name) for name in errors if name not in (system, MEDIAN_ONLY)])
    return [
        result,
        Finding("It does better than each baseline that hears no voice.", f"Those were told {cues}, one at a time."),
    ]

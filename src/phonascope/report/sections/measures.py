"""The voice measures by class, and what drives each system's decisions."""

import pandas as pd

from phonascope.clinical.names import MEANINGS
from phonascope.features.measure_table import LEADING
from phonascope.metrics.effects import effects
from phonascope.metrics.stored import Measure
from phonascope.report.plot import GREY, Plate, Plot, series
from phonascope.report.section import Section, Sources
from phonascope.report.table import Cell, Table
from phonascope.report.wording import METRICS, capitalised

MOST_SHUFFLED = 12
KINDS = {"all": "With everything", "without": "Without", "alone": "With only", "shuffled": "Shuffled:"}


def by_class(sources: Sources) -> Section:
    if not sources.study.get("measures", True) or not (path := sources.folder / "measures.csv").exists():
        return Section("Voice measures", "", [])
    table = pd.read_csv(path).drop(columns=LEADING).astype(float)
    found, first = effects(sources.results, table), sources.classes[0]
    rows: list[list[Cell]] = [
        [each.measure, each.label, each.speakers, "{1:.3g} ({0:.3g} to {2:.3g})".format(*each.quartiles), each.size]
        for each in found
    ]
    caption = (
        f"An effect is the distance from {first} in standard deviations, adjusted for age and sex where those are "
        "known, with its 95 % interval. Each speaker counts once. The intervals are not corrected for their number."
    )
    header = ["Measure", "Class", "Speakers", "Median (quartiles)", "Effect"]
    sized = [each for each in found if each.size]
    names = [name for name in MEANINGS if any(each.measure == name for each in sized)]
    panels = []
    if names:
        plot = Plot(f"Distance from {first}", x="Standard deviations", rows=[MEANINGS[name].title for name in names])
        plot.axes.axvline(0, color=GREY, linewidth=0.6)
        for index, label in enumerate(sources.classes):
            shift = 0.6 * (index / len(sources.classes) - 0.5)
            own = {
                names.index(e.measure) + shift: e.size
                for e in sized
                if e.label == label and e.measure in names and e.size
            }
            for place, size in own.items():
                plot.line([size.low, size.high], [place, place], color=series(index)["color"])
            if own:
                plot.line(
                    [size.value for size in own.values()],
                    list(own),
                    label,
                    **series(index) | {"linestyle": ""},
                    marker="o",
                )
        panels.append(sources.finish(plot, "effects"))
    parts: list[Table | Plate] = [Plate("The main measures", caption, panels)]
    parts.append(Table("measures", "Each measure by class", caption, header, rows, "folded" if panels else "open"))
    return Section("Voice measures", "", parts)


def drivers(sources: Sources) -> Section:
    rows: list[list[Cell]] = []
    metric = ""
    for group in sources.groups:
        for system in sources.systems:
            own = sources.rows("drivers", system, group)
            shuffled = sorted((row for row in own if row["kind"] == "shuffled"), key=lambda row: -float(row["loss"]))
            for row in [row for row in own if row["kind"] != "shuffled"] + shuffled[:MOST_SHUFFLED]:
                loss = None if row["kind"] == "all" else Measure.parse(row["loss"], row["low"], row["high"])
                rows.append([group, system, f"{KINDS[row['kind']]} {row['name']}".strip(), float(row["value"]), loss])
                metric = METRICS[row["metric"]]
    caption = (
        "Out of fold, in the first repeat. A system is trained again without each feature and with it alone. A named "
        "measure is shuffled among the test recordings. Measures that stand in for each other each show little loss."
    )
    header = ["Group", "System", "Features", capitalised(metric), "Loss"]
    return Section("What drives the decision", "", [Table("drivers", "Features", caption, header, rows, grouped=True)])

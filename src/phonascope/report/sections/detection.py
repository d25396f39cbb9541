"""Detection at every threshold, and probabilities: the wideband paper's Table 3, ROC, DET and reliability."""

import numpy as np
from scipy.special import ndtri

from phonascope.metrics.curves import FALSE_ALARMS, mean_hits, reliability_points
from phonascope.metrics.names import AGE_ONLY
from phonascope.metrics.stored import Measure
from phonascope.report import published
from phonascope.report.plot import GREY, MARKERS, Plate, Plot, series
from phonascope.report.section import Section, Sources
from phonascope.report.table import Cell, Table

DET_TICKS = np.array([1, 5, 10, 20, 40, 60, 80])  # per cent


def section(sources: Sources) -> Section:
    if not any(sources.scored(sources.systems, group, sources.binary, "auc") for group in sources.groups):
        return Section("Detection", "", [])
    positive = sources.results.problems[sources.binary][1]
    introduction = f"How well the scores tell {positive} from {sources.classes[0]}, and how far to trust a probability."
    return Section(
        "Detection", introduction, [curves(sources), error_rates(sources), reliability(sources), screening(sources)]
    )


def error_rates(sources: Sources) -> Table:
    def around(value: float, reach: float) -> Measure:
        return Measure(value, max(value - reach, 0), min(value + reach, 1))

    printed = published.DETECTION if sources.study["paper"] == "wideband" else {}
    rows: list[list[Cell]] = []
    for system, group in sources.results.predictions:
        row: list[Cell] = [group, system]
        for metric in "auc", "eer", "uar":
            paper = printed.get(system, {}).get(metric)
            row += [sources.get(system, group, sources.binary, metric), around(*paper) if paper else None]
        rows.append(row)
    header = ["Group", "System", "AUC", "Published AUC", "EER", "Published EER", "UAR", "Published UAR"]
    caption = "UAR is at threshold 0."
    if printed:
        caption += (
            f" The published figures are those of {published.WIDEBAND}, on all the sentences of their corpus, with "
            "their own t intervals over folds."
        )
    title = "AUC, equal error rate and unweighted average recall"
    return Table(
        "detection", title, caption, header, rows, "open" if len(sources.classes) == 2 else "folded", grouped=True
    )


def curves(sources: Sources) -> Plate:
    baselines = sources.results.read("baselines")
    everyone = sources.results.predictions | dict(sources.results.answers(baselines[baselines.system == AGE_ONLY]))
    panels = []
    for group in sources.groups:
        plain = Plot(sources.title(group, "ROC"), x="False alarm rate", y="Hit rate", height=2.7)
        det = Plot(sources.title(group, "DET"), x="False alarms, %", y="Misses, %", height=2.7)
        for index, system in enumerate([*sources.systems, AGE_ONLY]):
            if (system, group) in everyone and (hits := mean_hits(everyone[system, group])) is not None:
                style = {"color": GREY, "linestyle": "--"} if system == AGE_ONLY else series(index)
                plain.line(np.append(0, FALSE_ALARMS), np.append(0, hits), system, **style)
                det.line(ndtri(FALSE_ALARMS[1:-1]), ndtri(np.clip(1 - hits[1:-1], 1e-4, 1 - 1e-4)), system, **style)
        if not plain.key:
            continue
        diagonal(plain)
        ticks, labels = ndtri(DET_TICKS / 100), list(map(str, DET_TICKS))
        det.axes.set_xticks(ticks, labels)
        det.axes.set_yticks(ticks, labels)
        det.axes.set(xlim=ticks[[0, -1]], ylim=ticks[[0, -1]])
        det.axes.grid()
        panels += [sources.finish(plain, "roc", group), sources.finish(det, "det", group)]
    caption = (
        "Curves are averaged over folds. Better is towards the top left in ROC, and the bottom left in DET. "
        "A flawless system has no DET curve."
    )
    return Plate("ROC and DET curves", caption, panels)


def diagonal(plot: Plot) -> None:
    plot.line([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1)
    plot.axes.set(xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))


def reliability(sources: Sources) -> Plate:
    panels, positive = [], sources.results.problems[sources.binary][1]
    for group in sources.groups:
        plot = Plot(sources.title(group, "Reliability"), x="Predicted probability", y="Observed share", height=2.4)
        for index, system in enumerate(sources.systems):
            answers = sources.results.predictions.get((system, group))
            if answers is None or answers.probabilities is None:
                continue
            predicted, observed = reliability_points(answers.probabilities, answers.truth)
            plot.line(predicted, observed, system, marker=MARKERS[index % len(MARKERS)], markersize=3, **series(index))
        if plot.key:
            diagonal(plot)
            panels.append(sources.finish(plot, "reliability", group))
    caption = f"The probability of {positive} against how often it was true; on the dotted line the two agree."
    return Plate("Reliability of the probabilities", caption, panels)


def screening(sources: Sources) -> Table:
    columns = {"Brier score": "brier", "Sensitivity": "sensitivity", "Specificity": "specificity"}
    columns |= {"Positive predictive value": "ppv", "Negative predictive value": "npv"}
    rows: list[list[Cell]] = [
        [group, system, *cells]
        for system, group in sources.results.predictions
        if any(cells := [sources.get(system, group, sources.binary, metric) for metric in columns.values()])
    ]
    caption = (
        f"The threshold was set on training speakers for a sensitivity of {sources.study['sensitivity']:g}, and "
        f"predictive values assume a prevalence of {sources.study['prevalence']:g}. Probabilities and the Brier score "
        "(lower is better) hold at this cohort's own share of each class."
    )
    return Table("screening", "As a screening test", caption, ["Group", "System", *columns], rows, grouped=True)

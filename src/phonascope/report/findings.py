"""The few plain sentences that open the report. Standard library only."""

from typing import NamedTuple

from phonascope.metrics.names import AGE_ONLY, AVERAGE, DATE_ONLY, DISORDERED
from phonascope.metrics.stored import Measure, Measures, number
from phonascope.metrics.verdicts import Reading, Verdict, holds_within_dates, rivals, verdict, verdict_on_speaker
from phonascope.metrics.weak_spots import MOST_CHANGED, Condition, WeakSpot, conditions, weak_spots
from phonascope.metrics.winners import contest
from phonascope.report.wording import METRICS, capitalised, counted, cue, listed, of_100


class Finding(NamedTuple):
    lead: str
    detail: str = ""
    warning: bool = False


def findings(measures: Measures) -> dict[str, list[Finding]]:
    """Findings under a heading for each group. The heading is empty where the study is not split."""
    by_heading = {}
    for group in measures.groups:
        parts = [Finding("There is no main score.", "The test folds that were run lack a class.")]
        if system := measures.leading_system(group):
            parts = about(measures, system, group)
        by_heading[measures.heading(group)] = parts
    if len(measures.systems) > 1 and (ranked := winner(measures)):
        by_heading.setdefault("" if list(by_heading) == [""] else "Systems compared", []).append(ranked)
    return by_heading


def about(measures: Measures, system: str, group: str) -> list[Finding]:
    """A doubt about the whole score comes before the score."""
    cause = other_causes(measures, system, group)
    parts = [rates(measures, system, group), worst(measures, system, group)]
    parts = [cause, *parts] if cause and cause.warning else [*parts, cause]
    parts += [age_and_sex(measures, system, group), elsewhere(measures, system, group)]
    return [part for part in parts if part]


def rates(measures: Measures, system: str, group: str) -> Finding:
    def get(metric: str, problem: str = "detection") -> Measure | None:
        return measures.get(system, group, problem, metric)

    def hundreds(rate: Measure, *, missed: bool = False) -> str:
        value, *ends = (None if share is None else abs(missed - share) for share in rate[:3])
        spread = " to ".join(of_100(end) for end in sorted(end for end in ends if end is not None))
        return of_100(value or 0) + (f" ({spread})" if spread else "")

    sentences = []
    caught, cleared = get(f"recall_{DISORDERED}"), get(f"recall_{measures.study['control']}")
    if accuracy := get("balanced_accuracy", "overall"):
        several = f"among {len(measures.classes)} classes for {hundreds(accuracy)} of 100 people"
        lead = f"{system} picks the right class {several}, where chance gives {of_100(1 / len(measures.classes))}."
    if caught and cleared:
        sentences = [capitalised(f"it{lead.removeprefix(system)}")] if len(measures.classes) > 2 and accuracy else []
        lead = (
            f"Of 100 patients, {system} finds {hundreds(caught)}. "
            f"Of 100 healthy people, it wrongly flags {hundreds(cleared, missed=True)}."
        )
    if auc := get("auc", measures.binary):
        sentences.append(f"Its AUC is {auc}, where 0.5 is chance and 1 is perfect.")
    if measures.study["test_corpus"]:
        sentences.append(f"These figures are for {measures.study['test_corpus']}, which it was not trained on.")
    return Finding(lead, " ".join(sentences))


def worst(measures: Measures, system: str, group: str) -> Finding | None:
    def who(spot: WeakSpot) -> str:
        control = measures.study["control"]
        several = control is None or (len(measures.classes) > 2 and spot.label != DISORDERED)
        people = (
            "healthy people"
            if spot.label == control
            else f"patients of the class {spot.label}"
            if several
            else "patients"
        )
        phrases = {
            "age": f"{people} aged {spot.level}",
            "sex": f"{spot.level} {people}",
            "diagnosis": f"patients with {spot.level}",
        }
        return phrases.get(spot.by, f"{people} whose {spot.by} is {spot.level}")

    def how(spot: WeakSpot) -> str:
        if spot.label == measures.study["control"]:
            return f"it wrongly flags {of_100(1 - spot.right)} of 100 {who(spot)} ({counted(spot.speakers, 'speaker')})"
        verb = "finds" if measures.study["control"] else "is right for"
        return f"it {verb} {of_100(spot.right)} of 100 {who(spot)} ({counted(spot.speakers, 'speaker')})"

    if (spots := weak_spots(measures, system, group)) is None:
        return None
    if not spots:
        return Finding("It works about equally well for each kind of speaker that is common enough to be compared.")
    return Finding(
        f"It works worst for {' and for '.join(map(who, spots))}.", f"{capitalised(listed(list(map(how, spots))))}."
    )


def other_causes(measures: Measures, system: str, group: str) -> Finding | None:
    if not (judged := verdict(measures, system, group)):
        return None
    telling, metric = rivals(measures, system, group), METRICS[measures.audited[1]]
    score = measures.get(system, group, *measures.audited)
    sentences = []
    if telling:
        named = sorted(telling, key=lambda name: name != judged.cause)
        first, *others = (f"{number(telling[name].value, 2)} from {cue(name)}" for name in named)
        sentences.append(f"{capitalised(metric)} is {score} from {system}, and {first} alone.")
        sentences += [f"It is also {listed(others)}."] if others else []
    elif measures.baselines:
        sentences.append(f"Checked: {'; '.join(map(cue, measures.baselines))}.")
    if DATE_ONLY in telling and (matched := measures.get(system, group, "detection", "date_matched_auc")):
        start = "The date does not explain the score: among" if holds_within_dates(measures, system, group) else "Among"
        sentences.append(
            f"{start} recordings made at about the same time, {_kept(measures, group, matched, DATE_ONLY)}"
        )
    if len(measures.classes) > 2 and (among := rivals(measures, system, group, ("disorder", "balanced_accuracy"))):
        sentences.append(f"The disorders can be told from each other by {listed(list(map(cue, among)))}.")
    warning = bool(judged.cause) or judged.reading in (Reading.CHANCE, Reading.UNCHECKED, Reading.TOO_FEW)
    return Finding(_lead(judged, system), " ".join(sentences), warning)


def _lead(judged: Verdict, system: str) -> str:
    cause = cue(judged.cause or "")
    leads = {
        Reading.CHANCE: f"{system} is not shown to beat chance.",
        Reading.EXPLAINED: f"The score of {system} is explained by {cause}.",
        Reading.RIVALLED: f"The score of {system} could be explained by {cause}, which tells the classes apart too.",
        Reading.PARTLY: f"A part of the score of {system} may come from {cause}, which differs between the classes.",
        Reading.TOO_FEW: f"The score of {system} could be explained by {cause or listed(list(judged.checked))}.",
        Reading.UNCHECKED: f"The score of {system} could come from age or sex, which are not known.",
    }
    return leads.get(judged.reading, "Nothing that was checked about the recordings explains the score.")


def age_and_sex(measures: Measures, system: str, group: str) -> Finding | None:
    def get(metric: str) -> Measure | None:
        return measures.get(system, group, "detection", metric)

    if not (score := measures.get(system, group, *measures.audited)):
        return None
    judged = verdict_on_speaker(measures, system, group, score)
    checked, cause = listed(list(judged.checked)), cue(judged.cause or "")
    leads = {
        Reading.BEYOND: f"{system} hears more than {checked}.",
        Reading.BALANCED: f"The classes are alike in {checked}.",
        Reading.EXPLAINED: f"Little is left once {cause} is taken into account.",
        Reading.TOO_FEW: f"The matched data are too few to tell whether it hears more than {cause or checked}.",
    }
    if judged.reading not in leads:
        return None
    sentences, matched, speakers = [], get("matched_auc"), get("matched_speakers")
    if matched and speakers:
        matches = f"{counted(int(speakers.value), 'speaker')} who are matched on {checked or 'what is known'}"
        sentences.append(f"Among {matches}, {_kept(measures, group, matched, AGE_ONLY)}")
    elif speakers:
        sentences.append("No patient has a control like them in their fold.")
    if added := get("gain_over_age_sex"):
        sentences.append(
            f"A model of {checked or 'what is known'} gains {added} in AUC when it is given this score too."
        )
    unchecked = f" It was not checked against {' or '.join(judged.unchecked)}." if judged.unchecked else ""
    return Finding(leads[judged.reading] + unchecked, " ".join(sentences))


def _kept(measures: Measures, group: str, matched: Measure, baseline: str) -> str:
    level = measures.get(baseline, group, "detection", "date_matched_auc" if baseline == DATE_ONLY else "matched_auc")
    return f"its AUC is {matched}" + (
        f", while {cue(baseline)} alone gives {number(level.value, 2)}." if level else "."
    )


def elsewhere(measures: Measures, system: str, group: str) -> Finding:
    if not (tested := conditions(measures, system, group)):
        by_unit = measures.study.get("unit", "recording") != "recording"
        how = (
            "That is done only for single recordings."
            if by_unit
            else "To test that, give the system conditions in a config."
        )
        return Finding("It was not tested in simulated rooms or on simulated phones.", how)
    failed = [condition.name for condition in tested if not condition.holds]
    lead = (
        f"Its answers do not hold under simulated conditions: {listed(failed)}."
        if failed
        else "Its answers mostly hold under simulated conditions."
    )
    changes = listed([f"{of_100(condition.rates['changed'].value)} with {condition.name}" for condition in tested])
    sentences = [f"Of 100 answers, these many change: {changes}."]
    sentences += [_loss(condition, rate) for condition in tested for rate in condition.fallen]
    if any(condition.changes_too_many for condition in tested):
        sentences.append(f"More than {of_100(MOST_CHANGED)} is too many.")
    return Finding(lead, " ".join([*sentences, "A real clinic may differ by more."]), bool(failed))


def _loss(condition: Condition, rate: str) -> str:
    now, before = condition.rates[rate].value, condition.rates[f"{rate}_as_recorded"].value
    if rate == "specificity":
        flags = f"it wrongly flags {of_100(1 - now)} of 100 healthy people, up from {of_100(1 - before)}"
        return f"With {condition.name}, {flags}."
    return f"With {condition.name}, it finds {of_100(now)} of 100 patients, down from {of_100(before)}."


def winner(measures: Measures) -> Finding | None:
    group, pairs, best = contest(measures)
    if not pairs:
        return None
    basis = METRICS[measures.main[1]] + (" averaged over the groups" if group == AVERAGE else "")
    if best:
        detail = f"In {basis}, its lead over every other system is more than chance would give."
        if any(AGE_ONLY in rivals(measures, best, each) for each in measures.groups):
            detail += " That score rewards hearing age, so compare the matched AUC too."
        return Finding(f"The best system is {best}.", detail)
    detail = f"In {basis}, the top system's lead over at least one other could be chance."
    return Finding("No system is shown to be the best.", detail)

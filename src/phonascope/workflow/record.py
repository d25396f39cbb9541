"""What `study.json` and a model's card say of a study before any job has run."""

from typing import Any

from phonascope.cohorts.partitions import DEV
from phonascope.cohorts.roster import Roster
from phonascope.config.study import Cohort, Study
from phonascope.corpora.speakers import alike_speakers
from phonascope.errors import some
from phonascope.workflow.plan import Plan


def study_record(plan: Plan, name: str) -> dict[str, Any]:
    study, roster = plan.study(name), plan.roster(name)
    copied = {"corpus", "target", "unit", "measures", "split_by", "paper", "seed", "sensitivity", "prevalence"}
    return study.model_dump(include=copied) | {
        "study": name,
        "task": ", ".join(study.tasks) or None,
        "format": plan.corpus(study.corpus).format,
        "synthetic": _is_synthetic(study, plan),
        "classes": [] if study.target else roster.classes,
        "control": roster.control,
        "baselines": roster.baselines,
        "groups": roster.groups,
        "folds": _folds(roster),
        "formats": sorted({plan.corpus(part.corpus).format for part in (*study.selections, study.sweep) if part}),
        "cohort": study.cohort.describe(),
        "test_corpus": study.test and study.test.corpus,
        "notes": _notes(study, roster, plan),
        "config": {"study": _without_names(study.model_dump(mode="json", exclude={"folds": {"file"}}))},
    }


def model_card(plan: Plan, study: str, model: str) -> dict[str, Any]:
    settings = plan.study(study)
    return {
        "name": model,
        "study": study,
        "group": plan.models(study)[model][1],
        "task": ", ".join(settings.tasks) or None,
        "target": settings.target,
        "unit": settings.unit,
        "synthetic": _is_synthetic(settings, plan),
        "classes": [] if settings.target else plan.roster(study).classes,
        "min_duration": settings.cohort.min_duration,
        "sensitivity": plan.sensitivity(study),
    }


def _folds(roster: Roster) -> str:
    if roster.roles:
        return f"one fixed split, with settings chosen {'on dev' if DEV in roster.roles.values() else 'within train'}"
    return roster.folds.describe() if roster.folds else "one test on another corpus"


def _without_names(settings: dict[str, Any]) -> dict[str, Any]:
    """Reports are passed on, and a filter may list people."""
    for part in filter(None, (settings, settings["test"], settings["sweep"])):
        cohort = Cohort(**part["cohort"])
        part["cohort"] |= {"where": cohort.shown_filters(), "exclude": len(cohort.exclude)}
    return settings


def _is_synthetic(study: Study, plan: Plan) -> bool:
    """Also where a sheet says so, in a column `synthetic`."""
    return any(
        plan.corpus(part.corpus).format == "synthetic"
        or any(own.columns.get("synthetic") == "yes" for own in plan.selected(part))
        for part in study.selections
    )


def pooling_notes(roster: Roster) -> list[str]:
    pools = {
        name: sorted(rare for rare, pool in roster.pools.items() if pool == name) for name in roster.pools.values()
    }
    return [f"Too rare to be told apart, and counted as {name!r}: {some(pools[name])}." for name in sorted(pools)]


def _notes(study: Study, roster: Roster, plan: Plan) -> list[str]:
    recordings, notes = plan.selected(study), []
    if not roster.control and not study.target:
        notes.append("No class is a control class, so no score is one of disorder.")
    notes += pooling_notes(roster)
    if all(recording.age is None for recording in recordings):
        notes.append(
            "No column `age` was found, so the scores are not checked against age. If the sheet has ages, "
            "name their column with `--column age=HEADER`, or with `columns` in the config."
        )
    if all(recording.sex is None for recording in recordings):
        notes.append("No column `sex` was found. If the sheet has one, name it with `--column sex=HEADER`.")
    person = alike_speakers(entry.speaker for entry in roster.entries)
    if alike := len(person) - len(set(person.values())):
        notes.append(f"{alike} speaker ids look like another spelling of an id, and are kept in its fold.")
    if study.unit != "recording":
        notes.append(f"Each {study.unit} gets one decision from the tasks that it has, and counts as one recording.")
    elif len(tasks := sorted({recording.task for recording in recordings if recording.task})) > 1:
        notes.append(
            f"Recordings of {len(tasks)} tasks are pooled. Use `--task` to study one, or `--unit speaker` for one "
            "decision from all of a speaker's. A config has the keys `task` and `unit`."
        )
    if not study.classes or any("*" in diagnoses for diagnoses in study.classes.values()):
        notes += plan.corpus(study.corpus).gaps(recordings)
    return notes

"""What `study.json` says of a study before any job has run."""

from typing import Any

from phonascope.errors import some
from phonascope.evaluation.design import Study
from phonascope.evaluation.roster import Roster
from phonascope.workflow.corpus_plan import CorpusPlan


def is_synthetic(study: Study, corpora: CorpusPlan) -> bool:
    return any(corpora.corpus(own.corpus).format == "synthetic" for own in study.selections)


def study_record(name: str, study: Study, roster: Roster, corpora: CorpusPlan) -> dict[str, Any]:
    copied = {"corpus", "task", "split_by", "paper", "baselines", "seed", "sensitivity", "prevalence"}
    return study.model_dump(include=copied) | {
        "study": name,
        "format": corpora.corpus(study.corpus).format,
        "synthetic": is_synthetic(study, corpora),
        "classes": roster.classes,
        "control": roster.control,
        "groups": roster.groups,
        "folds": roster.folds.describe() if roster.folds else "one test on another corpus",
        "cohort": study.cohort.describe(),
        "test_corpus": study.test and study.test.corpus,
        "notes": _notes(study, roster, corpora),
        "config": {"study": study.model_dump(mode="json", exclude={"folds": {"file"}})},
    }


def _notes(study: Study, roster: Roster, corpora: CorpusPlan) -> list[str]:
    recordings, notes = corpora.selected(study), []
    if not roster.control:
        notes.append("No class is a control class, so no score is one of disorder. Name one with `control`.")
    if all(own.age is None for own in recordings):
        notes.append(
            "No column `age` was found, so the scores are not checked against age. If the sheet has ages, "
            "name their column with `--column age=HEADER`, or with `columns` in the config."
        )
    if len(tasks := sorted({own.task for own in recordings if own.task})) > 1:
        notes.append(f"Recordings of the tasks {some(tasks)} are pooled. Set `task` to study one.")
    if not study.classes or any("*" in own for own in study.classes.values()):
        notes += corpora.corpus(study.corpus).gaps(recordings)
    return notes

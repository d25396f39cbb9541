"""What the config and the corpora's tables say before any job runs. The rules look their jobs up here."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from phonascope.cohorts.eligibility import of_task, require_other_speakers
from phonascope.cohorts.roster import Roster, draw_up
from phonascope.config.load import Config
from phonascope.config.study import Folds, Selection, Study
from phonascope.corpora.base import Corpus, Recording
from phonascope.encoders.reference import UsesEncoder
from phonascope.errors import PhonascopeError
from phonascope.features.base import Feature
from phonascope.features.head_start import QUICK_TYPES, HeadStart
from phonascope.fingerprints import digest
from phonascope.plugins import find_type
from phonascope.settings import Settings
from phonascope.systems.base import Recipe
from phonascope.systems.system import System
from phonascope.text import file_name
from phonascope.workflow.names import DEVELOPMENT, FeatureName
from phonascope.workflow.shards import Shard, Signature, deal, signatures
from phonascope.workflow.tidying import Listing

NO_TASK = "all"
CACHED = (
    "corpus",
    "recordings",
    "shards",
    "_tasks",
    "condition_sample",
    "feature",
    "system",
    "study",
    "roster",
    "models",
)


class Plan:
    """`synthetic_audio` gives the folder that a synthetic corpus is written to."""

    def __init__(self, config: Config, *, synthetic_audio: Callable[[str], str]) -> None:
        self.config, self.studies = config, list(config.studies)
        self.encoders: dict[str, UsesEncoder] = {}  # those that `encoder_names` has named
        self._synthetic_audio = synthetic_audio
        for lookup in CACHED:
            setattr(self, lookup, cache(getattr(self, lookup)))

    def check(self) -> None:
        """Raise what is wrong with a study now, and not from inside a rule."""
        for study in self.studies:
            self.roster(study)

    def corpus(self, name: str) -> Corpus:
        corpus = self.config.corpus(name)
        if corpus.format == "synthetic" and not dict(corpus)["path"]:
            return corpus.model_copy(update={"path": Path(self._synthetic_audio(name))})
        return corpus

    def recordings(self, corpus: str) -> list[Recording]:
        if not (recordings := self.corpus(corpus).recordings()):
            raise PhonascopeError(f"the corpus {corpus!r} has no recordings. Check its `path`")
        return recordings

    def selected(self, selection: Selection) -> list[Recording]:
        return of_task(self.recordings(selection.corpus), selection)

    def shards(self, corpus: str) -> dict[str, dict[str, Shard]]:
        """By task, then by name. They hold a whole task, so that no change of cohort or label extracts anything."""
        names, tasks = cache(file_name), defaultdict(list)
        for recording in self.recordings(corpus):
            tasks[names(recording.task or NO_TASK)].append(recording)
        generated = self.corpus(corpus).format == "synthetic"
        return {
            task: {
                name: Shard({recording.id: recording.source for recording in members}, generated)
                for name, members in deal(recordings, size=self.config.top.shard_size).items()
            }
            for task, recordings in tasks.items()
        }

    def shard_names(self, selection: Selection) -> list[dict[str, str]]:
        """The wildcards of the shards that hold the selection's task."""
        corpus, tasks = selection.corpus, self._tasks(selection.corpus, selection.tasks)
        return [{"corpus": corpus, "task": task, "shard": name} for task in tasks for name in self.shards(corpus)[task]]

    def sizes(self, selection: Selection) -> list[int]:
        shards = self.shards(selection.corpus)
        return [size for name in self.shard_names(selection) for size in shards[name["task"]][name["shard"]].sizes]

    def listing(self) -> Listing:
        """What the corpora of the studies under `run` list, and what those studies make."""
        used = (part for study in map(self.study, self.studies) for part in (*study.selections, study.sweep) if part)
        shards = {
            corpus: {
                f"{task}/{name}": list(shard.sources)
                for task, shards in self.shards(corpus).items()
                for name, shard in shards.items()
            }
            for corpus in sorted({selection.corpus for selection in used})
        }
        models = {study: list(self.models(study)) for study in self.studies}
        return Listing(shards, models, [name for study in self.studies for name in self._features(study) if name.study])

    def feature(self, wildcard: str) -> Feature:
        return self.config.feature(FeatureName.parse(wildcard).feature)

    def system(self, name: str) -> System:
        return self.config.system(name)

    def study(self, name: str) -> Study:
        if not name.endswith(DEVELOPMENT):
            return self.config.studies.get(name) or self.config.study(name, "run")
        study = self.study(name.removesuffix(DEVELOPMENT))
        assert study.sweep
        folds = Folds(count=study.folds.count) if study.folds.column or study.folds.file else study.folds
        plain: dict[str, Any] = {"split_by": None, "test": None, "sweep": None, "baselines": [], "folds": folds}
        return study.model_copy(update=dict(study.inherited(study.sweep)) | plain)

    def roster(self, name: str) -> Roster:
        study = self.study(name)
        try:
            roster = draw_up(study, self.selected(study), self.selected(study.test) if study.test else [])
            staged = [system for system in study.systems if self.system(system).recipe.hierarchical]
            if staged and len(roster.classes) > 2 and not roster.control:
                raise PhonascopeError(
                    f"{staged[0]} first detects disorder, but no class is one of controls. Use another system"
                )
            if study.sweep:
                development = self.roster(name + DEVELOPMENT)
                if not study.same_ids_differ:
                    require_other_speakers(development.entries, roster.test_entries or roster.entries)
        except PhonascopeError as error:
            raise PhonascopeError(f"study {name}: {error}") from None
        return roster

    def sensitivity(self, study: str) -> float | None:
        """None where there is no control class, and so no threshold."""
        return self.study(study).sensitivity if self.roster(study).control else None

    def feature_names(self, study: str, system: str, versions: Sequence[str] = ()) -> list[FeatureName]:
        particular = self.study(study).sweep or self.shares_band(study, system)
        study_name, system_name = (study, system) if particular else ("", "")
        return [FeatureName(name, study_name, system_name, tuple(versions)) for name in self.system(system).features]

    def head_start(self, corpus: str, task: str) -> HeadStart:
        """The quick features that the studies under `run` take from these recordings with the config's own settings."""
        wanted = {
            name.feature: self.feature(name.feature)
            for study in self.studies
            for part in self.study(study).selections
            if part.corpus == corpus and task in self._tasks(corpus, part.tasks)
            for name in self._features(study)
            if not name.study
        }
        return HeadStart({name: each.model_dump() for name, each in wanted.items() if each.type in QUICK_TYPES})

    def shares_band(self, study: str, system: str) -> bool:
        return self.config.system_entry(system).shared_band and self.study(study).test is not None

    def conditions(self, study: str, system: str) -> list[str]:
        """They are tested where a single recording gets a class."""
        settings = self.study(study)
        return [] if settings.target or settings.unit != "recording" else self.config.system_entry(system).conditions

    def condition_sample(self, corpus: str, task: str) -> set[str]:
        """The recordings that are tested under conditions. They are picked by their ids, whatever their labels."""
        recordings = [recording for shard in self.shards(corpus)[task].values() for recording in shard.sources]
        return set(sorted(recordings, key=digest)[: self.config.top.condition_sample])

    def batches(self, study: str, system: str) -> list[tuple[int, int]]:
        """The first and last fold of each training job."""
        alone = isinstance(self.system(system).recipe, UsesEncoder)
        size = self.config.system_entry(system).folds_per_job or (1 if alone else self.config.top.folds_per_job)
        count = len(self.roster(study).fold_ids)
        return [(first, min(first + size, count) - 1) for first in range(0, count, size)]

    def models(self, study: str) -> dict[str, tuple[str, str]]:
        """The system and group of each model, by its folder's name."""
        systems, groups = self.study(study).systems if self.study(study).models else [], self.roster(study).groups
        return {f"{system}-{file_name(group)}": (system, group) for system in systems for group in groups}

    def encoder_names(self, *parts: Settings) -> list[str]:
        used = [part for part in parts if isinstance(part, UsesEncoder)]
        named = {file_name(f"{part.model}@{part.revision or 'main'}"): part for part in used}
        self.encoders |= named
        return list(named)

    def encoder_signatures(self, name: str) -> list[Signature]:
        """Of its files, if the encoder is a folder."""
        return signatures(map(str, sorted(Path(self.encoders[name].model).expanduser().glob("*"))))

    def gpu_features(self) -> list[str]:
        """The features that run an encoder, whether or not a study under `run` uses them."""
        return [name for name, entry in self.config.top.features.items() if _uses_encoder(Feature, entry)]

    def gpu_systems(self) -> list[str]:
        return [name for name, entry in self.config.top.systems.items() if _uses_encoder(Recipe, entry["classifier"])]

    def _features(self, study: str) -> list[FeatureName]:
        return [name for system in self.study(study).systems for name in self.feature_names(study, system)]

    def _tasks(self, corpus: str, wanted: tuple[str, ...]) -> list[str]:
        tasks = {recording.task for recording in self.selected(Selection(corpus=corpus, task=list(wanted)))}
        return sorted({file_name(name or NO_TASK) for name in tasks})


def _uses_encoder(base: type[Feature] | type[Recipe], entry: Mapping[str, Any]) -> bool:
    return issubclass(find_type(base, entry["type"]), UsesEncoder)

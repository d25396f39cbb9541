"""The jobs that belong to a study."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from phonascope.config.load import Config
from phonascope.encoders.reference import UsesEncoder
from phonascope.errors import PhonascopeError
from phonascope.evaluation.design import Folds, Study
from phonascope.evaluation.eligibility import require_other_speakers
from phonascope.evaluation.roster import Roster, draw_up
from phonascope.features.base import Feature
from phonascope.plugins import find_type
from phonascope.systems.base import Recipe
from phonascope.systems.system import System
from phonascope.workflow import needs, paths
from phonascope.workflow.corpus_plan import CorpusPlan
from phonascope.workflow.job import Job, code_of, one_of
from phonascope.workflow.record import is_synthetic, study_record

RULES = ("select_cohort", "check_band", "sweep_filters", "train_folds", "refit_model", "summarise_study")


class StudyPlan:
    """A method named after a rule takes that rule's wildcards."""

    def __init__(self, config: Config, corpora: CorpusPlan) -> None:
        self.config, self.corpora = config, corpora
        for name in ("study", "system", "roster", "_features", "_models", *RULES):
            setattr(self, name, cache(getattr(self, name)))

    def study(self, name: str) -> Study:
        if not name.endswith(paths.DEVELOPMENT):
            return self.config.studies.get(name) or self.config.study(name, "run")
        study = self.study(name.removesuffix(paths.DEVELOPMENT))
        assert study.sweep
        folds = Folds(count=study.folds.count) if study.folds.column or study.folds.file else study.folds
        plain: dict[str, Any] = {"split_by": None, "test": None, "sweep": None, "baselines": [], "folds": folds}
        return study.model_copy(update=dict(study.inherited(study.sweep)) | plain)

    def system(self, name: str) -> System:
        return self.config.system(name)

    def roster(self, name: str) -> Roster:
        study = self.study(name)
        try:
            test = self.corpora.selected(study.test) if study.test else []
            roster = draw_up(study, self.corpora.selected(study), test)
            staged = [system for system in study.systems if self.system(system).recipe.hierarchical]
            if staged and len(roster.classes) > 2 and not roster.control:
                raise PhonascopeError(f"{staged[0]} first detects disorder, but no class is `healthy`. Set `control`")
            if study.sweep and not study.same_ids_differ:
                evaluated = roster.test_entries or roster.entries
                require_other_speakers(self.roster(name + paths.DEVELOPMENT).entries, evaluated)
        except PhonascopeError as error:
            raise PhonascopeError(f"study {name}: {error}") from None
        return roster

    def targets(self) -> list[str]:
        """Everything that the studies under `run` make."""
        files = []
        for name, study in self.config.studies.items():
            files += [f"{paths.RESULTS.format(study=name)}/{file}" for file in paths.RESULT_FILES]
            files += [paths.MODEL.format(study=name, model=model) for model in self._models(name)]
            files += [f"{paths.RESULTS.format(study=name)}/measures.csv"] if study.measures else []
        return files

    def gpu_features(self) -> list[str]:
        """The features that run an encoder, whether or not a study under `run` uses them."""
        return [name for name, entry in self.config.top.features.items() if _uses_encoder(Feature, entry)]

    def gpu_systems(self) -> list[str]:
        return [name for name, entry in self.config.top.systems.items() if _uses_encoder(Recipe, entry["classifier"])]

    def gpu_models(self) -> str:
        """A pattern for those systems' `<system>-<group>`, but not for another system whose name starts alike."""
        patterns = []
        for start in (f"{name}-" for name in self.gpu_systems()):
            longer = [f"{other}-" for other in self.config.top.systems if other.startswith(start)]
            patterns.append(f"(?!{one_of(longer)}){re.escape(start)}[^/]+")
        return "|".join(patterns) or one_of([])

    def select_cohort(self, study: str) -> Job:
        roster, test = self.roster(study), self.study(study).test
        inputs = {
            "inspections": self.corpora.files(paths.INSPECTION, self.study(study)),
            "test_inspections": self.corpora.files(paths.INSPECTION, test) if test else [],
        }
        watched = [self.corpora.inspection_keys(selection) for selection in self.study(study).selections]
        wanted = needs.for_summary(len(roster.entries))
        return Job({"roster": roster}, code_of("evaluation.cohort"), inputs, watched, wanted)

    def check_band(self, study: str, system: str) -> Job:
        rates = {name: feature.rate for name, feature in self.system(system).features.items()}
        arguments = {"system": system, "rates": rates, "optional": self.config.system_entry(system).optional_features}
        return Job(arguments, code_of("evaluation.band"), {"cohort": self._cohort(study)["cohort"]})

    def sweep_filters(self, study: str, system: str, filters: str) -> Job:
        sweep, development = self.study(study).sweep, study + paths.DEVELOPMENT
        assert sweep
        roster = self.roster(development)
        arguments = {
            "system": self.system(system),
            "filters": int(filters),
            "coefficients": sweep.coefficients,
            "gaussians": sweep.gaussians,
            "classes": roster.classes,
            "seed": roster.seed,
        }
        inputs = self._cohort(development) | {
            "inspections": self.corpora.files(paths.INSPECTION, sweep),
            "bands": [paths.BAND.format(study=own, system=system) for own in (development, study)],
        }
        fits = len(roster.fold_ids) * len(sweep.coefficients) * len(sweep.gaussians)
        wanted = needs.for_sweep(self.corpora.sizes(sweep), fits=fits)
        return Job(arguments, code_of("evaluation.sweep"), inputs, needs=wanted)

    def choose_winner(self, study: str, system: str) -> Job:
        sweep = self.study(study).sweep
        assert sweep
        inputs = {
            "results": [paths.SWEEP.format(study=study, system=system, filters=n) for n in sorted(set(sweep.filters))],
            "development": self._cohort(study + paths.DEVELOPMENT)["cohort"],
            "evaluation": self._cohort(study)["cohort"],
        }
        return Job({}, code_of("evaluation.winners"), inputs)

    def train_folds(self, study: str, system: str, group: str, first: str, last: str) -> Job:
        roster = self.roster(study)
        folds = roster.fold_ids[int(first) : int(last) + 1]
        [name] = (own for own in roster.groups if paths.file_name(own) == group)
        arguments = {"folds": folds, "sensitivity": self._sensitivity(study)}
        return self._fitting(study, system, name, "evaluation.training", arguments, {}, folds=len(folds))

    def refit_model(self, study: str, model: str) -> Job:
        system, group = self._models(study)[model]
        own = self.study(study)
        card = {
            "name": model,
            "study": study,
            "group": group,
            "task": own.task,
            "synthetic": is_synthetic(own, self.corpora),
            "classes": self.roster(study).classes,
            "min_duration": own.cohort.min_duration,
            "sensitivity": self._sensitivity(study),
        }
        scratch = paths.REFIT_SCRATCH.format(study=study, model=model)
        arguments = {"card": card, "scratch": scratch, "leave_out_tested": own.test is not None}
        inputs = {"predictions": [f"{batch}/predictions.parquet" for batch in self._batches(study, system, group)]}
        return self._fitting(study, system, group, "models.refit", arguments, inputs, folds=1)

    def tabulate_measures(self, study: str) -> Job:
        measures = self.study(study).measures
        assert measures
        feature = self.config.feature(measures)
        inputs = {"cohort": self._cohort(study)["cohort"], "features": self._features(study, measures)}
        return Job({}, code_of("evaluation.measures", feature), inputs, watched=feature)

    def summarise_study(self, study: str) -> Job:
        own, roster = self.study(study), self.roster(study)
        settling = {name: self._settling(study, name) for name in own.systems}
        batches = [batch for name in own.systems for g in roster.groups for batch in self._batches(study, name, g)]
        inputs: dict[str, Any] = self._cohort(study) | {
            "batches": [f"{batch}/{name}" for batch in batches for name in paths.FOLD_FILES],
            "excluded": f"{paths.RESULTS.format(study=study)}/excluded.csv",
            "bands": [files["band"] for files in settling.values()],
            "winners": [file for files in settling.values() for file in files["winner"]],
            "encoders": sorted({file for files in settling.values() for file in files["encoders"]}),
        }
        arguments = {
            "record": study_record(study, own, roster, self.corpora),
            "systems": [(self.system(name), files) for name, files in settling.items()],
            "models": list(self._models(study)),
        }
        code = code_of("evaluation.collect", "metrics.summary", "report.page")
        systems = [self.system(name) for name in own.systems]
        watched = [
            code_of("evaluation.training", "features.extraction", s.recipe, *s.features.values()) for s in systems
        ]
        return Job(arguments, code, inputs, watched, needs.for_summary(len(roster.entries), inputs["batches"]))

    def _fitting(
        self, study: str, name: str, group: str, module: str, more: dict[str, Any], inputs: Any, *, folds: int
    ) -> Job:
        system, roster = self.system(name), self.roster(study)
        suffix = f"+{study}+{name}" if self.study(study).sweep else ""
        files = {feature: self._features(study, feature + suffix) for feature in system.features}
        arguments = {"system": system, "files": files, "group": group, "classes": roster.classes, "seed": roster.seed}
        inputs = inputs | self._cohort(study) | self._settling(study, name)
        inputs["features"] = [file for own in files.values() for file in own]
        wanted = needs.for_training(len(roster.entries), inputs["features"], folds=folds)
        if isinstance(system.recipe, UsesEncoder):
            jobs = len(roster.groups) * len(self._batches(study, name, group))
            wanted = needs.for_finetuning(len(roster.entries), inputs["features"], folds=folds, jobs=jobs)
        sweep = self.study(study).sweep
        watched = code_of("evaluation.sweep" if sweep else "features.extraction", *system.features.values()), sweep
        return Job(arguments | more, code_of(module, system.recipe), inputs, watched, wanted)

    def _settling(self, study: str, name: str) -> dict[str, Any]:
        """The files that `settled_system` reads."""
        system = self.system(name)
        return {
            "band": paths.BAND.format(study=study, system=name),
            "encoders": self.corpora.encoder_files([*system.features.values(), system.recipe]),
            "winner": [paths.WINNER.format(study=study, system=name)] if self.study(study).sweep else [],
        }

    def _cohort(self, study: str) -> dict[str, Any]:
        return {name: f"{paths.RESULTS.format(study=study)}/{name}.parquet" for name in ("cohort", "folds")}

    def _features(self, study: str, feature: str) -> list[str]:
        files = (self.corpora.files(paths.FEATURES, own, feature=feature) for own in self.study(study).selections)
        return list(dict.fromkeys(file for own in files for file in own))

    def _batches(self, study: str, system: str, group: str) -> list[str]:
        alone = isinstance(self.system(system).recipe, UsesEncoder)
        size = self.config.system_entry(system).folds_per_job or (1 if alone else self.config.top.folds_per_job)
        count, name = len(self.roster(study).fold_ids), paths.file_name(group)
        return [
            paths.FOLDS.format(study=study, system=system, group=name, first=first, last=min(first + size, count) - 1)
            for first in range(0, count, size)
        ]

    def _models(self, study: str) -> dict[str, tuple[str, str]]:
        systems, groups = self.study(study).systems if self.study(study).models else [], self.roster(study).groups
        return {f"{system}-{paths.file_name(group)}": (system, group) for system in systems for group in groups}

    def _sensitivity(self, study: str) -> float | None:
        return self.study(study).sensitivity if self.roster(study).control else None


def _uses_encoder(base: type[Feature] | type[Recipe], entry: Mapping[str, Any]) -> bool:
    return issubclass(find_type(base, entry["type"]), UsesEncoder)

"""The jobs that belong to a corpus, and that studies share. No label enters them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from phonascope.config.load import Config
from phonascope.corpora.base import Corpus, Recording
from phonascope.encoders.reference import UsesEncoder
from phonascope.errors import PhonascopeError
from phonascope.evaluation.design import Selection
from phonascope.evaluation.eligibility import of_task
from phonascope.settings import Settings
from phonascope.workflow import needs, paths
from phonascope.workflow.job import Job, code_of
from phonascope.workflow.shards import deal, signatures

NO_TASK = "all"
FIRST = {"stamps": paths.STAMPS}  # the inputs of a job that follows no other


class CorpusPlan:
    """A method named after a rule takes that rule's wildcards."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self._encoders: dict[str, UsesEncoder] = {}
        for name in ("corpus", "recordings", "shards", "_signatures", "inspect_recordings", "extract_features"):
            setattr(self, name, cache(getattr(self, name)))

    def corpus(self, name: str) -> Corpus:
        corpus = self.config.corpus(name)
        if corpus.format == "synthetic" and not dict(corpus)["path"]:
            return corpus.model_copy(update={"path": Path(paths.SYNTHETIC.format(corpus=name)).parent})
        return corpus

    def recordings(self, corpus: str) -> list[Recording]:
        if not (recordings := self.corpus(corpus).recordings()):
            raise PhonascopeError(f"the corpus {corpus!r} has no recordings. Check its `path`")
        return recordings

    def selected(self, selection: Selection) -> list[Recording]:
        return of_task(self.recordings(selection.corpus), selection)

    def shards(self, corpus: str) -> dict[str, dict[str, list[Recording]]]:
        """By task, then by shard. They hold a whole task, so that no change of cohort or label extracts anything."""
        names, tasks = cache(paths.file_name), defaultdict(list)
        for recording in self.recordings(corpus):
            tasks[names(recording.task or NO_TASK)].append(recording)
        return {task: deal(own, size=self.config.top.shard_size) for task, own in tasks.items()}

    def files(self, pattern: str, selection: Selection, **wildcards: str) -> list[str]:
        """The shards' files for the selection's task."""
        return [
            pattern.format(corpus=selection.corpus, task=task, shard=shard, **wildcards)
            for task, shard in self._shards_of(selection)
        ]

    def sizes(self, selection: Selection) -> list[int]:
        return [size for shard in self._shards_of(selection) for size in self._sizes(selection.corpus, *shard)]

    def encoder_files(self, settings: Iterable[Settings]) -> list[str]:
        used = {
            paths.file_name(f"{own.model}@{own.revision or 'main'}"): own
            for own in settings
            if isinstance(own, UsesEncoder)
        }
        self._encoders |= used
        return [paths.ENCODER.format(encoder=name) for name in used]

    def synthesise_corpus(self, corpus: str) -> Job:
        settings = self.corpus(corpus)
        wanted = needs.for_synthesis(seconds=dict(settings)["seconds"] * len(self.recordings(corpus)))
        return Job({"corpus": settings}, code_of(settings), FIRST, needs=wanted)

    def fetch_encoder(self, encoder: str) -> Job:
        own = self._encoders[encoder]
        local = signatures(map(str, sorted(Path(own.model).expanduser().glob("*"))))
        return Job({"model": own.model, "revision": own.revision}, code_of("workflow.pins"), FIRST, watched=local)

    def inspect_recordings(self, corpus: str, task: str, shard: str) -> Job:
        sources = {recording.id: recording.source for recording in self.shards(corpus)[task][shard]}
        synthetic = self.corpus(corpus).format == "synthetic"
        return Job(
            {"sources": sources},
            code_of("audio.survey"),
            {"audio": paths.SYNTHETIC.format(corpus=corpus)} if synthetic else FIRST,
            watched=self.synthesise_corpus(corpus).key if synthetic else self._signatures(corpus, task, shard),
            needs=needs.for_audio(self._sizes(corpus, task, shard)),
        )

    def extract_features(self, corpus: str, feature: str, task: str, shard: str) -> Job:
        """A `feature` named `<feature>+<study>+<system>` takes its settings from the winner of that sweep."""
        name, *swept = feature.split("+")
        settings = self.config.feature(name)
        code = code_of("features.extraction", settings)
        inputs: dict[str, str | list[str]] = {
            "inspection": paths.INSPECTION.format(corpus=corpus, task=task, shard=shard),
            "encoders": self.encoder_files([settings]),
            "winner": [paths.WINNER.format(study=swept[0], system=swept[1])] if swept else [],
        }
        sizes, shards = self._sizes(corpus, task, shard), len(self.shards(corpus)[task])
        wanted = needs.for_encoding(sizes, shards=shards) if inputs["encoders"] else needs.for_audio(sizes)
        return Job({"feature": settings, "code": code, "cache": paths.CACHE}, code, inputs, needs=wanted)

    def inspection_keys(self, selection: Selection) -> list[str]:
        return [self.inspect_recordings(selection.corpus, *shard).key for shard in self._shards_of(selection)]

    def _shards_of(self, selection: Selection) -> list[tuple[str, str]]:
        tasks = {paths.file_name(task or NO_TASK) for task in {own.task for own in self.selected(selection)}}
        return [(task, shard) for task in sorted(tasks) for shard in self.shards(selection.corpus)[task]]

    def _signatures(self, corpus: str, task: str, shard: str) -> list[tuple[int, int, int] | None]:
        return signatures(file for own in self.shards(corpus)[task][shard] for file in own.source.files())

    def _sizes(self, corpus: str, task: str, shard: str) -> list[int]:
        """The bytes of each recording; for one in an archive or not yet written, those of a usual one."""
        recordings = self.shards(corpus)[task][shard]
        if any(own.source.member for own in recordings):
            return [needs.USUAL_BYTES] * len(recordings)
        return [found[0] if found else needs.USUAL_BYTES for found in self._signatures(corpus, task, shard)]

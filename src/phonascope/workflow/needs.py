"""The threads, memory and time that a job asks for, from the size of its input. They leave a wide margin."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from phonascope.workflow.shards import signatures

USUAL_BYTES = 200_000
BYTES_PER_SECOND = 16_000  # compressed audio, which hides the most sound in the fewest bytes
MOST_THREADS = 8
CLUSTER_THREADS = 4  # enough to feed a GPU, and few enough for a GPU's share of a node


@dataclass(frozen=True)
class Needs:
    memory_mb: float = 1000
    minutes: float = 10
    peers: int | None = None  # of a job that can use several threads: how many like it can run at once
    loaded: Sequence[str] = ()  # files that the job holds in memory, which earlier jobs write

    def with_loaded(self) -> "Needs":
        """Counting the loaded files that exist by now, and two working copies of them."""
        size_mb = sum(found[0] for found in signatures(self.loaded) if found) / 1e6
        return replace(self, memory_mb=self.memory_mb + 3 * size_mb, minutes=self.minutes + size_mb / 20, loaded=())


def for_synthesis(*, seconds: float) -> Needs:
    return Needs(minutes=10 + seconds / 600)


def for_audio(sizes: Sequence[int]) -> Needs:
    """`sizes` are the bytes of each recording."""
    longest, total = min(max(sizes) / BYTES_PER_SECOND, 3600), sum(sizes) / BYTES_PER_SECOND
    return Needs(1000 + 1.5 * longest, 10 + total / 600)


def for_encoding(sizes: Sequence[int], *, shards: int) -> Needs:
    audio = for_audio(sizes)
    return Needs(2500 + audio.memory_mb, 2 * audio.minutes, peers=shards)


def for_training(recordings: int, features: Sequence[str], *, folds: int) -> Needs:
    in_kernel = min(recordings, 3000)
    return Needs(1000 + in_kernel**2 / 10_000, 10 + folds * recordings / 200, loaded=features)


def for_finetuning(recordings: int, features: Sequence[str], *, folds: int, jobs: int) -> Needs:
    return Needs(24_000, 60 + folds * recordings / 5, peers=jobs, loaded=features)


def for_sweep(sizes: Sequence[int], *, fits: int) -> Needs:
    """The job holds the frames of every recording."""
    audio = for_audio(sizes)
    return Needs(1000 + audio.memory_mb + 3 * sum(sizes) / 1e6, audio.minutes + fits * min(len(sizes), 2000) / 1000)


def for_summary(recordings: int, batches: Sequence[str] = ()) -> Needs:
    return Needs(1500 + recordings / 5, 10 + recordings / 1000, loaded=batches)

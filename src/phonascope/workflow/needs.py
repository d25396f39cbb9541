"""The threads, memory and time that a job asks for, from the size of its input. They leave a wide margin."""

from collections.abc import Sequence
from typing import Any

from phonascope.workflow.machine import cpu_count

USUAL_BYTES = 200_000
BYTES_PER_SECOND = 16_000  # compressed audio, which hides the most sound in the fewest bytes
MOST_THREADS = 8

Needs = dict[str, Any]


def for_audio(sizes: Sequence[int]) -> Needs:
    longest, total = min(max(sizes) / BYTES_PER_SECOND, 3600), sum(sizes) / BYTES_PER_SECOND
    return {"memory_mb": 1000 + 1.5 * longest, "minutes": 10 + total / 600}


def for_encoding(sizes: Sequence[int], *, shards: int) -> Needs:
    """One thread a job is the most efficient, so a job takes more only where there are more cores than shards."""
    audio = for_audio(sizes)
    threads = max(1, min(cpu_count() // shards, MOST_THREADS))
    return {"memory_mb": 4000 + audio["memory_mb"], "minutes": 2 * audio["minutes"], "threads": threads}


def for_training(recordings: int, *, folds: int, finetuning: bool) -> Needs:
    if finetuning:
        return {"memory_mb": 24_000 + recordings, "minutes": 60 + folds * recordings / 5, "threads": MOST_THREADS}
    return {"memory_mb": 2000 + recordings / 4, "minutes": 10 + folds * min(recordings, 5000) / 200}


def for_summary(recordings: int) -> Needs:
    return {"memory_mb": 2000 + recordings / 5, "minutes": 10 + recordings / 1000}

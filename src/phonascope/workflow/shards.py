"""Dealing recordings into the jobs that inspect them and compute their features."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from phonascope.corpora.base import Recording, Source
from phonascope.fingerprints import digest

USUAL_BYTES = 200_000
SMALL_SHARD, LARGE_SHARD = 400, 2000  # a job's start takes as long as the MFCCs of 200 recordings
FEWEST_LARGE_SHARDS = 6

Signature = tuple[int, int, int] | None


@dataclass
class Shard:
    sources: dict[str, Source]  # by the recording's id
    generated: bool = False  # a job writes the files, so Snakemake itself knows when they change

    @cached_property
    def fingerprint(self) -> str:
        """Changes when a recording is added, removed, moved or written to."""
        return digest(self.sources, None if self.generated else self._signatures)

    @property
    def sizes(self) -> list[int]:
        """The bytes of each file; for a recording in an archive or not yet written, those of a usual one."""
        if any(source.member for source in self.sources.values()):
            return [USUAL_BYTES] * len(self.sources)
        return [signature[0] if signature else USUAL_BYTES for signature in self._signatures]

    @cached_property
    def _signatures(self) -> list[Signature]:
        return signatures(file for source in self.sources.values() for file in source.files())


def deal(recordings: Sequence[Recording], *, size: int | None) -> dict[str, list[Recording]]:
    """Shards of at most `size`, named by the leading bits of their ids' hashes.

    A new recording changes only the shard that it falls into, which splits in two when it is full.
    """
    size = size or min(max(len(recordings) // FEWEST_LARGE_SHARDS, SMALL_SHARD), LARGE_SHARD)
    hashed = [(int.from_bytes(hashlib.sha256(_dealt_by(recording)).digest()), recording) for recording in recordings]
    shards, waiting = {}, [("", sorted(hashed, key=lambda pair: pair[0]))]
    while waiting:
        bits, members = waiting.pop()
        if len(members) > size and members[0][0] != members[-1][0]:
            waiting += [(f"{bits}{bit}", [m for m in members if m[0] >> len(bits) & 1 == bit]) for bit in (1, 0)]
        elif members:
            shards[f"part{bits}"] = [recording for _, recording in members]
    return shards


def _dealt_by(recording: Recording) -> bytes:
    """The stretches of a file stay together, so that it is decoded once."""
    return os.fsencode("/".join(recording.source.path.split("/")[-3:]) if recording.source.is_stretch else recording.id)


def signatures(files: Iterable[str]) -> list[Signature]:
    """Size, mtime and ctime. The last gives away a replacement that is as long as the original, and older."""
    each: list[Signature] = []
    for file in files:
        each.append(None)
        with suppress(OSError, ValueError):
            status = os.stat(file)  # noqa: PTH116 - a Path for each of 20,000 files is slower than the call
            each[-1] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return each

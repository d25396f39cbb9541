"""Dealing recordings into the jobs that inspect them and compute their features."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import suppress

from phonascope.corpora.base import Recording


def deal(recordings: Sequence[Recording], *, size: int) -> dict[str, list[Recording]]:
    """Shards of at most `size`, named by the leading bits of their ids' hashes.

    A new recording changes only the shard that it falls into, which splits in two when it is full.
    """
    hashed = [(int.from_bytes(hashlib.sha256(own.id.encode()).digest()), own) for own in recordings]
    shards, waiting = {}, [("", sorted(hashed, key=lambda pair: pair[0]))]
    while waiting:
        bits, members = waiting.pop()
        if len(members) > size:
            waiting += [(f"{bits}{bit}", [m for m in members if m[0] >> len(bits) & 1 == bit]) for bit in (1, 0)]
        elif members:
            shards[f"part{bits}"] = [recording for _, recording in members]
    return shards


def signatures(files: Iterable[str]) -> list[tuple[int, int, int] | None]:
    """Size, mtime and ctime. The last gives away a replacement that is as long as the original, and older."""
    found: list[tuple[int, int, int] | None] = []
    for file in files:
        found.append(None)
        with suppress(OSError, ValueError):
            status = os.stat(file)  # noqa: PTH116 - a Path for each of 20,000 files is slower than the call
            found[-1] = status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return found

"""Compute one feature for a shard of recordings, reusing what was computed before."""

import logging
import math
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from phonascope.alterations.names import altered_content
from phonascope.alterations.versions import altered
from phonascope.audio.decode import decode
from phonascope.audio.sound import Audio, content_digest
from phonascope.corpora.base import Source
from phonascope.errors import PhonascopeError
from phonascope.features.base import Feature
from phonascope.features.cache import FeatureCache, altered_sounds
from phonascope.features.columns import compute
from phonascope.features.store import write_features
from phonascope.progress import counted
from phonascope.tables import read_tables

LEAST_ALTERED_RATE = 16000  # features at lower rates hear the same alterations

logger = logging.getLogger("phonascope")


def readable(inspections: Iterable[str]) -> list[dict[str, Any]]:
    rows = read_tables(inspections, ["recording", "problem", "content", "bandwidth", *Source._fields]).to_pylist()
    return [row | {"path": os.fsdecode(row["path"])} for row in rows if not row["problem"]]


def reread(row: dict[str, Any]) -> Audio:
    """Decode an inspected recording again. It takes a few milliseconds, so no preprocessed copy is stored."""
    audio = decode(Source(*(row[name] for name in Source._fields)))
    if content_digest(audio) != row["content"]:
        raise PhonascopeError(f"{row['path']} changed while the workflow was running; run it again")
    return audio


def extract_shard(
    inspection: str,
    output: Path,
    *,
    feature: Feature,
    cache: Path,
    versions: Sequence[str] = (),
    other_inputs: Sequence[str] = (),
    only: Collection[str] | None = None,
) -> None:
    """The feature of each recording, or of these altered `versions` of it, for all recordings or `only` some.

    Each result goes into `cache` at once, and so survives a kill. `other_inputs` are the files that settled
    the feature: a job that runs again because one of them was rewritten is not being forced.
    """
    rows = [row for row in readable([inspection]) if only is None or row["recording"] in only]
    wanted = [(row, version, altered_content(row["content"], version)) for row in rows for version in versions or [""]]
    stored = FeatureCache(cache, feature, altered=bool(versions))
    owners, contents = {row["recording"]: row["content"] for row in rows}, [content for *_, content in wanted]
    request = str([Path(file).stat().st_mtime_ns for file in (inspection, *other_inputs)])
    with stored.serving(owners, contents, job=str(output), request=request) as reuse:
        missing = {content: (row, version) for row, version, content in wanted if not (reuse and content in stored)}
        if missing:
            computed = zip(missing, compute(feature, _sounds(missing.values(), feature, cache)), strict=True)
            for content, columns in counted(
                computed, total=len(missing), what="altered sounds" if versions else "recordings"
            ):
                stored[content] = columns
        logger.debug("computed %d, reused %d", len(missing), len(wanted) - len(missing))
        write_features(output, ((row["recording"], content, stored[content]) for row, _, content in wanted))


def _sounds(wanted: Iterable[tuple[dict[str, Any], str]], feature: Feature, cache: Path) -> Iterator[Audio]:
    for row, versions in groupby(wanted, key=itemgetter(0)):
        # Noise may not fill a band that the recording lacks, or that the feature leaves out.
        rate = round(min(max(feature.rate, LEAST_ALTERED_RATE), 2 * min(row["bandwidth"], feature.band or math.inf)))
        original = None
        for _, version in versions:
            if not version:
                yield reread(row)
                continue
            shared, content = altered_sounds(cache, rate=rate), altered_content(row["content"], version)
            if content in shared:
                yield Audio(shared[content]["samples"], rate)
                continue
            original = original or reread(row)
            sound = altered(original, version, rate=rate, seed=row["content"])
            shared[content] = {"samples": sound.samples}
            yield sound

"""Decode and inspect a shard of recordings. One that cannot be used gets a row that says why."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

import pyarrow as pa

from phonascope.audio.inspection import inspect
from phonascope.audio.quality import read_checked
from phonascope.audio.sound import Audio
from phonascope.corpora.base import Source
from phonascope.errors import UnusableRecording
from phonascope.progress import counted
from phonascope.tables import write_table

SCHEMA = pa.schema(
    {name: pa.string() for name in ("recording", "member", "problem", "content", "container", "codec", "note")}
    | {"path": pa.binary(), "start": pa.float64(), "end": pa.float64()}  # a name need not be UTF-8
    | {name: pa.int32() for name in ("channel", "source_rate")}
    | {name: pa.float64() for name in ("duration", "sounding_duration", "pause_before", "pause_after")}
    | {name: pa.float64() for name in ("level", "clipped", "noise_floor", "pitch", "bandwidth")}
    | {name: pa.list_(pa.float32()) for name in ("background", "spectrum", "traits")}
    | {"sketch": pa.list_(pa.uint32())}
)


def survey(
    sources: Mapping[str, Source], output: str | Path, *, on_usable: Callable[[Audio, str], None] | None = None
) -> None:
    """`on_usable` is given each recording that passes the checks, and its content digest."""
    rows = []
    for recording, source in counted(sources.items(), total=len(sources), what="recordings checked"):
        try:
            findings = inspect(audio := read_checked(source))._asdict()
        except UnusableRecording as error:
            findings = {"problem": str(error)}
        else:
            if on_usable:
                on_usable(audio, findings["content"])
        rows.append({"recording": recording, **source._asdict(), "path": os.fsencode(source.path), **findings})
    write_table(output, pa.Table.from_pylist(rows, SCHEMA))

"""Each recording's features, kept between runs under its sound, the feature's settings and the code that computes it.

A corpus's folder holds `<feature key>/<content digest>` for the features, and `recordings/` for whose they are.
"""

import json
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from safetensors.numpy import load_file, save

from phonascope.alterations.names import original_content
from phonascope.features.base import Feature
from phonascope.features.columns import Row
from phonascope.files import atomic
from phonascope.fingerprints import digest, fingerprint

OWNERS = "recordings"
DELIVERED = "delivered"
SOUNDS = "sounds"


class RowCache:
    """A file for each content digest."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __contains__(self, content: str) -> bool:
        return (self._folder / content).exists()

    def __getitem__(self, content: str) -> Row:
        return load_file(self._folder / content)

    def __setitem__(self, content: str, columns: Row) -> None:
        with atomic(self._folder / content) as scratch:
            scratch.write_bytes(save(columns))


def altered_sounds(corpus_folder: Path, *, rate: int) -> RowCache:
    """Where the features of a run share each altered sound, which then is made once."""
    return RowCache(corpus_folder / SOUNDS / digest(rate, fingerprint("alterations.versions")))


class FeatureCache(RowCache):
    def __init__(self, corpus_folder: Path, feature: Feature, *, altered: bool) -> None:
        self._corpus_folder = corpus_folder
        code = fingerprint("features.columns", feature, *(["alterations.versions"] if altered else []))
        super().__init__(corpus_folder / digest(feature.model_dump(), code))

    @contextmanager
    def serving(self, owners: Mapping[str, str], contents: Sequence[str], *, job: str, request: str) -> Iterator[bool]:
        """Around a job for `contents`. `owners` has each recording's, and `request` changes with the job's input.

        It yields whether the job may reuse features. One that is asked for just what it last delivered is being forced.
        """
        with atomic(self._corpus_folder / OWNERS / f"{digest(owners)}.json") as scratch:
            scratch.write_text(json.dumps(owners))
        delivered, asked = self._corpus_folder / DELIVERED / digest(job), digest(request, contents, self._folder.name)
        yield not (delivered.exists() and delivered.read_text() == asked)
        with atomic(delivered) as scratch:
            scratch.write_text(asked)


def forget_sounds(cache: Path) -> None:
    """No altered sound is kept for any corpus, since it is a patient's voice, and large."""
    for folder in cache.glob(f"*/{SOUNDS}"):
        shutil.rmtree(folder)


def forget_unlisted(corpus_folder: Path, listed: Collection[str]) -> None:
    """Remove the features of every sound that is not the latest of a listed recording, be its file there or not."""
    notes = sorted(corpus_folder.glob(f"{OWNERS}/*.json"), key=lambda note: note.stat().st_mtime_ns)
    latest = {name: content for note in notes for name, content in json.loads(note.read_bytes()).items()}
    contents = {name: content for name, content in latest.items() if name in listed}
    with atomic(merged := corpus_folder / OWNERS / "listed.json") as scratch:
        scratch.write_text(json.dumps(contents))
    for note in set(notes) - {merged}:
        note.unlink()
    wanted = set(contents.values())
    for folder in corpus_folder.glob("*/"):
        for file in folder.iterdir() if folder.name not in (OWNERS, DELIVERED) else []:
            if original_content(file.name) not in wanted:
                file.unlink()

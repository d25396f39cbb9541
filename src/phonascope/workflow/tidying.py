"""Removing from `work/` what no study needs any more. Snakemake only ever adds files."""

import shutil
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from phonascope.features.cache import forget_sounds, forget_unlisted
from phonascope.workflow.names import FeatureName


@dataclass
class Listing:
    shards: dict[str, dict[str, list[str]]]  # by corpus and `<task>/<shard>`, the ids of the recordings
    models: dict[str, list[str]]  # by study
    own_features: Collection[FeatureName] = ()  # those whose settings one of these studies decides


def tidy(work: Path, listing: Listing) -> None:
    forget_sounds(work / "cache")
    for corpus, shards in listing.shards.items():
        listed = {recording for recordings in shards.values() for recording in recordings}
        stored = [*work.glob(f"recordings/{corpus}/*/*.parquet"), *work.glob(f"features/{corpus}/*/*/*.parquet")]
        for file in stored:
            # A shard that this run did not need may hold people who have left since it was written.
            if f"{file.parent.name}/{file.stem}" not in shards or not listed.issuperset(_recordings(file)):
                file.unlink()
        forget_unlisted(work / "cache" / corpus, listed)
    for folder in work.glob("features/*/*/"):
        name = FeatureName.parse(folder.name)._replace(versions=())
        if name.study in listing.models and name not in listing.own_features:
            shutil.rmtree(folder)
    for study, models in listing.models.items():
        for folder in work.glob(f"results/{study}/models/*"):
            if folder.name not in models:
                shutil.rmtree(folder)


def _recordings(file: Path) -> Iterable[str]:
    from phonascope.tables import read_tables

    return read_tables([file], ["recording"])["recording"].to_pylist()

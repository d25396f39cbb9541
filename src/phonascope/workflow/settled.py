"""Settings that are known only once other jobs have run: encoder revisions, usable bands and a sweep's winner."""

from collections.abc import Sequence
from typing import TypeVar

from phonascope.encoders.reference import UsesEncoder
from phonascope.settings import Settings
from phonascope.systems.system import System
from phonascope.tables import read_json

Part = TypeVar("Part", bound=Settings)


def settled(settings: Part, role: str, *, encoders: Sequence[str], winner: Sequence[str]) -> Part:
    """`role` is `feature` or `classifier`; the others are a job's input files."""
    update = {key: value for path in winner for key, value in read_json(path)[role].items()}
    if isinstance(settings, UsesEncoder):
        [pin] = (p for p in map(read_json, encoders) if (p["model"], p["asked"] or "main") == _asked(settings))
        update |= {"model": pin["location"], "revision": pin["revision"]}
    return settings.model_copy(update=update)


def settled_system(system: System, *, band: str, encoders: Sequence[str], winner: Sequence[str]) -> System:
    features = {
        name: settled(system.features[name], "feature", encoders=encoders, winner=winner)
        for name in read_json(band)["features"]
    }
    return System(system.name, features, settled(system.recipe, "classifier", encoders=encoders, winner=winner))


def _asked(settings: UsesEncoder) -> tuple[str, str]:
    return settings.model, settings.revision or "main"

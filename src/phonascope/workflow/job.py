"""A job as the plan describes it, and the functions through which a rule asks for its parts."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from phonascope.fingerprints import PACKAGE, code_fingerprint, digest
from phonascope.settings import Settings
from phonascope.workflow.needs import Needs


@dataclass
class Job:
    """Snakemake sees neither imported code nor source audio, so `key` stands for both among a rule's params."""

    arguments: dict[str, Any]
    code: str
    inputs: Mapping[str, str | list[str]] = field(default_factory=dict)
    # Whatever else decides the result. That includes what made its inputs, which the user may have removed.
    watched: object = None
    needs: Needs = field(default_factory=Needs)

    @cached_property
    def key(self) -> str:
        return digest(self.arguments, self.code, self.watched)


@dataclass
class Arguments:
    """Not a plain dict, which Snakemake would store with every output and print when it changes."""

    values: dict[str, Any]


Planner = Callable[..., Job]


def code_of(*parts: str | Settings) -> str:
    """The fingerprint of the package's modules with these names, and of the types of these settings."""
    files = [
        PACKAGE / f"{part.replace('.', '/')}.py" if isinstance(part, str) else Path(inspect.getfile(type(part)))
        for part in parts
    ]
    return code_fingerprint(*files)


def inputs_of(planner: Planner) -> Callable[[Any], Mapping[str, Any]]:
    return lambda wildcards: planner(**wildcards).inputs


def params_of(planner: Planner) -> dict[str, Callable[[Any], Any]]:
    return {
        "key": lambda wildcards: planner(**wildcards).key,
        "arguments": lambda wildcards: Arguments(planner(**wildcards).arguments),
    }


def resources_of(planner: Planner) -> dict[str, Callable[..., int]]:
    """Memory and time double with each retry."""

    def grown(amount: str) -> Callable[..., int]:
        return lambda wildcards, attempt: round(
            getattr(planner(**wildcards).needs.with_loaded(), amount) * 2 ** (attempt - 1)
        )

    return {"mem_mb": grown("memory_mb"), "runtime": grown("minutes")}


def one_of(names: Iterable[str]) -> str:
    """A wildcard constraint. Without names it matches nothing."""
    return "|".join(map(re.escape, names)) or "(?!)"

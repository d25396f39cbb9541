"""The study that `phonascope run` makes of a folder or a sheet: the recommended system beside a plain one."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import chdir, suppress
from pathlib import Path
from typing import Any

import yaml

from phonascope.cli.account import account
from phonascope.config.load import SHIPPED, Config, read_yaml
from phonascope.config.merge import merged
from phonascope.errors import PhonascopeError
from phonascope.files import atomic
from phonascope.fingerprints import digest
from phonascope.metrics.stored import RECOMMENDED
from phonascope.text import legible

FOLDS = {"count": 5, "repeats": 4}
COHORT = {"min_duration": 0.5}  # the first paper's 0.75 s is more than many patients hold a vowel
CLASSIFYING = {"systems": [RECOMMENDED, "mfcc_ovo"], "pool_rare": True, "measures": "voice_measures"}
RATING = {"systems": [RECOMMENDED]}
STAMP = "# Made by `phonascope run`, which leaves this file alone once it is edited. Its mark is "


class DefaultStudy:
    """The user's `configs` lie over the defaults, and the flags in `corpus` and `study` over those."""

    def __init__(
        self,
        data: Path,
        directory: Path,
        configs: Sequence[str],
        *,
        corpus: Mapping[str, Any],
        study: Mapping[str, Any],
    ) -> None:
        if data.suffix.lower() in (".yaml", ".yml"):
            raise PhonascopeError(f"{data} is a config, not a sheet; run `phonascope run --configfile {data}`")
        self._directory, data = Path(os.path.abspath(directory)), data.expanduser()  # noqa: PTH100 - links stay
        self.name = name = self._name(data, study.get("task"), study.get("target"))
        made = {"format": "folder" if data.is_dir() else "sheet", "path": self._portable(data)}
        config: dict[str, Any] = {"run": [name], "corpora": {name: made}, "studies": {name: {"corpus": name}}}
        for file in configs:
            config = merged(config, self._addressed(read_yaml(file)))
        tables = [table | {"path": self._portable(Path(table["path"]))} for table in corpus.get("speakers", [])]
        config = merged(config, {"corpora": {name: {**corpus, **({"speakers": tables} if tables else {})}}})
        chosen = config["studies"][name]
        cohort = {"cohort": COHORT | (chosen.get("cohort") or {}) | study.get("cohort", {})}
        defaults = {"folds": dict(FOLDS), **(RATING if "target" in {*chosen, *study} else CLASSIFYING)}
        config["studies"][name] = defaults | chosen | dict(study) | cohort
        self.config = config

    def account(self) -> list[str]:
        with chdir(self._directory if self._directory.is_dir() else "."):  # a new one holds no data
            return account(Config(self.config), self.name)

    def write(self, folder: Path) -> Path:
        text = yaml.safe_dump(self.config, sort_keys=False, allow_unicode=True)
        with atomic(path := folder / f"{self.name}.yaml") as scratch:
            scratch.write_text(f"{STAMP}{digest(text)}.\n{text}", "utf-8")
        return path

    def show_beside_results(self) -> None:
        shown = self._directory / "results" / f"{self.name}.yaml"
        stamp, _, text = shown.read_text("utf-8", "replace").partition("\n") if shown.exists() else ("", "", "")
        if not shown.exists() or stamp == f"{STAMP}{digest(text)}.":
            self.write(shown.parent)
        else:
            print(f"{shown} is left as it is, and is not used. To use it, name it with --configfile.", flush=True)

    def _addressed(self, overlay: dict[str, Any]) -> dict[str, Any]:
        """`study` and `corpus` mean those that are made here. So does a study that has no corpus under any name."""
        overlay, shipped = dict(overlay), read_yaml(SHIPPED / "config.yaml")
        for key, catalogue, defining in (("study", "studies", "corpus"), ("corpus", "corpora", "format")):
            entries = overlay.get(catalogue) or {}
            if not isinstance(entries, dict) or not all(
                isinstance(e, dict) for e in (*entries.values(), overlay.get(key) or {})
            ):
                raise PhonascopeError(f"config {catalogue}: this takes names, each with its keys and values")
            ours = [
                name
                for name in entries
                if name == self.name or (defining not in entries[name] and name not in shipped[catalogue])
            ]
            others = {name: entry for name, entry in entries.items() if name not in ours}
            own = {
                k: v
                for entry in (*(entries[name] for name in ours), overlay.pop(key, None) or {})
                for k, v in entry.items()
            }
            overlay[catalogue] = others | {self.name: own}
        return overlay

    def _portable(self, path: Path) -> str:
        """From the working directory where it lies within, so that the project can be moved and copied."""
        absolute = Path(os.path.abspath(path.expanduser()))  # noqa: PTH100
        return str(absolute.relative_to(self._directory) if absolute.is_relative_to(self._directory) else absolute)

    def _name(self, data: Path, task: str | list[str] | None, target: str | None) -> str:
        """The data's name, made distinct if that would replace a shipped study or the results of other data."""
        stem = legible(data.resolve().name if data.is_dir() else data.stem)
        words = " ".join([stem, *([task] if isinstance(task, str) else task or []), target or ""])
        letters = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
        name = re.sub(r"[^A-Za-z0-9]+", "_", letters).strip("_")[:50] or "sheet"
        shipped, results, path = read_yaml(SHIPPED / "config.yaml"), self._directory / "results", self._portable(data)
        if (results / f"{name}.yaml").exists():
            taken = False
            with suppress(PhonascopeError, KeyError, TypeError):
                config = read_yaml(results / f"{name}.yaml")
                taken = not self._is_same(Path(config["corpora"][name]["path"]), Path(path))
                taken = taken or task not in (None, config["studies"][name].get("task"))
        else:
            taken = name in shipped["corpora"] or name in shipped["studies"] or (results / name / "study.json").exists()
        return f"{name}_{digest(path, task)[:6]}" if taken else name

    def _is_same(self, earlier: Path, now: Path) -> bool:
        """Also if the data has moved, or if `earlier` lies where `now` does in the project that this is a copy of."""
        moved = earlier.name == now.name and not (self._directory / earlier).exists()
        copied = earlier.is_absolute() and not now.is_absolute() and earlier.parts[-len(now.parts) :] == now.parts
        copied = copied and (earlier.parents[len(now.parts) - 1] / "results").is_dir()
        return moved or copied or (self._directory / earlier).resolve() == (self._directory / now).resolve()

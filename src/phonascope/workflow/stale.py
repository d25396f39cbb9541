"""Removing what an earlier run made and this one no longer would. Snakemake only ever adds files."""

import json
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from phonascope.evaluation.design import Study
from phonascope.files import PARTIAL
from phonascope.workflow import paths
from phonascope.workflow.corpus_plan import CorpusPlan


def remove_shards(corpora: CorpusPlan, outputs: Iterable[str]) -> None:
    """Beside these outputs, remove shards that have split or emptied, so that a folder holds each recording once."""
    roots = tuple(pattern.partition("{")[0] for pattern in (paths.INSPECTION, paths.FEATURES))
    for folder in {Path(file).parents[1] for file in outputs if file.startswith(roots)}:
        shards = corpora.shards(folder.parts[2])
        for file in folder.glob("*/*.parquet"):
            if file.stem not in shards.get(file.parent.name, ()):
                file.unlink()


def remove_results(name: str, study: Study) -> None:
    """Only files of the workflow's own naming go. The summary removes the models of systems that are gone."""
    folder = Path(paths.RESULTS.format(study=name))
    files = list(folder.rglob(f"{PARTIAL}*"))
    if not study.measures:
        files.append(folder / "measures.csv")
    development = Path(paths.RESULTS.format(study=name + paths.DEVELOPMENT))
    if not study.sweep:
        files += [development / own for own in ("cohort.parquet", "folds.parquet", "excluded.csv")]
    for file in files:
        file.unlink(missing_ok=True)
    with suppress(OSError):
        development.rmdir()


def remove_other_models(folder: Path, kept: Sequence[str]) -> None:
    """Remove the models of systems and groups that the study no longer has. A renamed copy is the user's."""
    for description in folder.glob("models/*/model.json"):
        card, name = json.loads(description.read_bytes()), description.parent.name
        if name not in kept and name == card["name"]:
            shutil.rmtree(description.parent)

"""`phonascope run`: Snakemake on the shipped workflow, with a study made for a sheet if there is one."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import yaml

from phonascope.config.load import SHIPPED, read_yaml
from phonascope.errors import PhonascopeError
from phonascope.files import atomic

# `--cores all` would override these, and hold a cluster's jobs to the cores of the submitting host.
SAYS_WHERE_JOBS_RUN = r"--(cores|jobs|profile|executor)(=|$)|-[cje]"


def launch(options: Sequence[str], *, directory: Path, task: str | None, columns: Sequence[str]) -> NoReturn:
    """Become Snakemake. The sheet is the first of `options`, or one with a sheet's ending."""
    options = list(options)
    is_sheet = [bool(re.search(r"^[^-=][^=]*\.(csv|tsv|xlsx)$", option, re.IGNORECASE)) for option in options]
    if options and not options[0].startswith("-"):
        is_sheet[0] = True
    if any(is_sheet):
        config = sheet_config(Path(options.pop(is_sheet.index(True))), task=task, columns=columns)
        file = (directory / "work" / f"{config['run'][0]}.yaml").absolute()
        with atomic(file) as scratch:
            scratch.write_text(yaml.safe_dump(config, sort_keys=False))
        # Snakemake reads only the last --configfile, and lays its files over one another in order.
        place = next((i for i, option in enumerate(options) if option.startswith("--configfile")), None)
        if place is None:
            options += ["--configfile", str(file)]
        else:
            options[place : place + 1] = ["--configfile", str(file), *options[place].split("=", 1)[1:]]
    elif task or columns:
        raise PhonascopeError("--task and --column describe a sheet; name one, as in `phonascope run sheet.csv`")
    options = _with_shipped_profiles(options)
    if not any(re.match(SAYS_WHERE_JOBS_RUN, option) for option in options):
        options += ["--cores", "all"]
    command = ["--snakefile", str(SHIPPED / "Snakefile"), f"--directory={directory}", *options]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *command])


def _with_shipped_profiles(options: Sequence[str]) -> list[str]:
    """`--profile slurm` and `--profile profiles/slurm` mean the package's own, unless there is such a folder here."""
    parts = [part for own in options for part in (own.split("=", 1) if own.startswith("--profile=") else [own])]
    for place, name in enumerate(parts[1:], 1):
        shipped = SHIPPED / "profiles" / name.removeprefix("profiles/")
        if parts[place - 1] == "--profile" and shipped.is_dir() and not Path(name).exists():
            parts[place] = str(shipped)
    return parts


def sheet_config(sheet: Path, *, task: str | None, columns: Sequence[str]) -> dict[str, Any]:
    """The recommended system beside a plain one, on every recording, named after the sheet."""
    if malformed := [column for column in columns if "=" not in column]:
        raise PhonascopeError(f"--column takes NAME=HEADER, such as speaker=Patient, not {malformed[0]!r}")
    name = re.sub(r"[^A-Za-z0-9]+", "_", f"{sheet.stem} {task or ''}").strip("_")[:50] or "sheet"
    shipped = read_yaml(SHIPPED / "config.yaml")
    if name in shipped["corpora"] or name in shipped["studies"]:
        name += "_sheet"
    corpus = {"format": "sheet", "path": str(sheet.absolute()), "columns": dict(c.split("=", 1) for c in columns)}
    study = {
        "corpus": name,
        "task": task,
        "systems": ["fusion", "mfcc_ovo"],
        "folds": {"count": 5, "repeats": 4},
        "measures": "glottal_measures",
    }
    return {"run": [name], "corpora": {name: corpus}, "studies": {name: study}}

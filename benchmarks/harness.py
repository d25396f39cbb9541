"""Running commands as users do, and timing them."""

import io
import os
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import time
import venv
from pathlib import Path
from typing import Any, NamedTuple

import yaml

ROOT = Path(__file__).parents[1]
FIRST_RELEASE = "560473a"
REPORT = (
    "import sys; from pathlib import Path; from phonascope.metrics.summary import summarise; "
    "from phonascope.report.page import write_report; summarise(Path(sys.argv[1])); write_report(Path(sys.argv[1]))"
)


class Timed(NamedTuple):
    seconds: float
    peak_gb: float  # of the largest process, which for Snakemake is its largest job
    output: str


class Checkout(NamedTuple):
    root: Path
    python: str | Path


CURRENT = Checkout(ROOT, sys.executable)


def timed(*command: str | Path, folder: Path | None = None, checkout: Checkout = CURRENT) -> Timed:
    """Run Python with these arguments."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen([checkout.python, *command], cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{log.read()}")
        return Timed(seconds, usage.ru_maxrss / 1e6, log.read())


def median_of(count: int, *command: str | Path, **where: Any) -> Timed:
    return sorted(timed(*command, **where) for _ in range(count))[count // 2]


def snakemake(folder: Path, config: dict[str, Any], *options: str, checkout: Checkout = CURRENT) -> Timed:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "study.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    arguments = ["--snakefile", checkout.root / "Snakefile", "--configfile", "study.yaml", "--cores", "16", *options]
    return timed("-m", "snakemake", *arguments, folder=folder, checkout=checkout)


def first_release(folder: Path) -> Checkout:
    """Version 0.1.0 from the repository's history, in an environment that borrows this one's libraries."""
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    venv.create(environment := folder / "environment", symlinks=True)
    [packages] = environment.glob("lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(f"{folder / 'src'}\n{sysconfig.get_path('purelib')}\n")
    return Checkout(folder, environment / "bin/python")


def on_sheet(sheet: Path, study: str, **changes: Any) -> dict[str, Any]:
    """The config that runs a shipped study on a sheet."""
    corpus = {"format": "sheet", "path": str(sheet.absolute())}
    return {"run": [study], "corpora": {"svd": corpus}, "studies": {study: changes}}


def row(work: str, seconds: float, baseline_seconds: float | None = None, note: str = "") -> dict[str, Any]:
    return {"work": work, "seconds": seconds, "baseline_seconds": baseline_seconds, "note": note}

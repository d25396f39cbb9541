"""Running commands as users do, and timing them."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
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


def timed(*command: str | Path, folder: Path | None = None, checkout: Path = ROOT) -> Timed:
    """Run Python with these arguments, and with the library of `checkout`."""
    variables = os.environ | {"PYTHONPATH": str(checkout / "src")}
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen([sys.executable, *command], cwd=folder, env=variables, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        log.seek(0)
        if status:
            sys.exit(f"{command} failed:\n{log.read()}")
        return Timed(seconds, usage.ru_maxrss / 1e6, log.read())


def median_of(count: int, *command: str | Path, **where: Any) -> Timed:
    return sorted(timed(*command, **where) for _ in range(count))[count // 2]


def snakemake(folder: Path, config: dict[str, Any], *options: str, checkout: Path = ROOT) -> Timed:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "study.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    arguments = ["--snakefile", checkout / "Snakefile", "--configfile", "study.yaml", "--cores", "16", *options]
    return timed("-m", "snakemake", *arguments, folder=folder, checkout=checkout)


def first_release(folder: Path) -> Path:
    """Unpack version 0.1.0 from the repository's history."""
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def on_sheet(sheet: Path, study: str, **changes: Any) -> dict[str, Any]:
    """The config that runs a shipped study on a sheet."""
    corpus = {"format": "sheet", "path": str(sheet.absolute())}
    return {"run": [study], "corpora": {"svd": corpus}, "studies": {study: changes}}


def row(work: str, seconds: float, baseline_seconds: float | None = None, note: str = "") -> dict[str, Any]:
    return {"work": work, "seconds": seconds, "baseline_seconds": baseline_seconds, "note": note}

"""A small study in a folder of its own, run by a private copy of the workflow and the package."""

import csv
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from phonascope.corpora.synthetic import Synthetic

CHECKOUT = Path(__file__).parents[2]
PROBE = str(Path(__file__).with_name("probe.py"))
TOLERANCE = 1e-3  # of scores, probabilities and metrics, as docs/reruns.md states
ENDING = {"summarise_study", "write_report", "publish_results", "tidy_work"}  # the rules that follow training
SVM = {"type": "svm_ovo", "costs": [1, 10], "gammas": [0.1, 1]}


def copy_checkout(folder):
    for name in ("src", "rules", "scripts", "profiles", "envs"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("Snakefile", "config.yaml", "pyproject.toml", "README.md", "LICENSE", "Makefile"):
        shutil.copy2(CHECKOUT / name, folder)
    return folder


def write_voices(folder, *, speakers):
    """The rows of a sheet in `folder`."""
    corpus = Synthetic(format="synthetic", path=folder / "voix d'été", speakers=speakers, effect=2)
    corpus.write_audio()
    return [
        {"path": os.path.relpath(own.source.path, folder), "speaker": own.speaker, "label": own.diagnoses[0]}
        for own in corpus.recordings()
    ]


def write_sheet(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


@dataclass
class Outcome:
    status: int
    terminal: str
    logs: dict[str, str]  # of the jobs that ran, by their paths under logs/

    @property
    def rules(self):
        return {name.split("/")[0].removesuffix(".log") for name in self.logs}

    def of(self, rule):
        """The feature or system of each job of this rule."""
        return [name.split("/")[2] for name in self.logs if name.startswith(f"{rule}/")]

    def computed(self, feature):
        texts = [text for name, text in self.logs.items() if f"/{feature}/" in name]
        ahead = re.findall(rf"^{feature}: computed (\d+)", "\n".join(self.logs.values()), re.MULTILINE)
        return sum(map(int, ahead + re.findall(r"computed (\d+), reused", "\n".join(texts))))


class Workspace:
    """Tests change `config` and `rows`, and each run writes them out. Every path has a space and an accent."""

    def __init__(self, folder, *, checkout, encoder, speakers=12):
        self.folder, self.checkout = folder / "étude à moi", checkout
        self.rows = write_voices(self.folder, speakers=speakers)
        self.results = self.folder / "results" / "clinic"
        self.study = {"corpus": "clinic", "systems": ["plain", "deep"], "folds": {"count": 2}, "models": False}
        self.config = {
            "run": ["clinic"],
            "corpora": {"clinic": {"format": "sheet", "path": "ma fiche é.csv"}},
            "features": {
                "tiny": {"type": "encoder", "model": str(encoder)},
                "probe": {"type": PROBE, "model": str(encoder)},
            },
            "systems": {
                "plain": {"features": ["mfcc"], "classifier": dict(SVM)},
                "deep": {"features": ["tiny"], "classifier": dict(SVM)},
                "probed": {"features": ["probe"], "classifier": dict(SVM)},
            },
            "studies": {"clinic": self.study},
        }
        self.environment = os.environ | {"PYTHONPATH": str(checkout / "src"), "CUDA_VISIBLE_DEVICES": ""}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self.snakemake = [sys.executable, "-m", "snakemake", "--snakefile", str(checkout / "Snakefile")]
        self.phonascope = [sys.executable, str(Path(sys.executable).with_name("phonascope"))]

    def start(self, *options, command=None, **popen):
        write_sheet(self.folder / "ma fiche é.csv", self.rows)
        (self.folder / "study é.yaml").write_text(yaml.safe_dump(self.config))
        shutil.rmtree(self.folder / "logs", ignore_errors=True)
        command = [*(command or [*self.snakemake, "--cores", "2"]), *options, "--configfile", "study é.yaml"]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(
            command, cwd=self.folder, env=self.environment, start_new_session=True, **streams | popen
        )

    def wait(self, process):
        try:
            terminal = process.communicate(timeout=900)[0]
        finally:
            process.kill()
        logs = self.folder / "logs"
        found = {str(log.relative_to(logs)): log.read_text() for log in logs.rglob("*.log")}
        return Outcome(process.returncode, terminal, found)

    def run(self, *options, fails=False, **how):
        outcome = self.wait(self.start(*options, **how))
        assert bool(outcome.status) == fails, outcome.terminal
        return outcome

    def wait_for(self, pattern, process):
        while not any(self.folder.glob(pattern)):
            assert process.poll() is None, f"no {pattern}: {process.stdout.read()}"
            time.sleep(0.01)

    def predictions(self):
        return pd.read_parquet(self.results / "predictions.parquet")


def assert_same_results(one, other):
    """The same answers and choices in the same order, and numbers within the tolerance."""
    for name in ("predictions.parquet", "candidates.parquet", "metrics.csv"):
        read = pd.read_csv if name.endswith(".csv") else pd.read_parquet
        tables = [read(own.results / name) for own in (one, other)]
        assert len(tables[0])
        pd.testing.assert_frame_equal(*tables, check_exact=False, rtol=0, atol=TOLERANCE)
    assert np.ptp(one.predictions()["score"]) > 100 * TOLERANCE

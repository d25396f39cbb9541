import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from phonascope.corpora.synthetic import Synthetic

SNAKEFILE = Path(__file__).parents[2] / "Snakefile"


@pytest.fixture(scope="session")
def snakemake():
    """Run the workflow in a folder as a user would."""

    def run(folder, config, *options, succeeds=True):
        (folder / "study.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
        command = [sys.executable, "-m", "snakemake", "-s", SNAKEFILE, "-c", "16", "--configfile", "study.yaml"]
        done = subprocess.run([*command, *options], cwd=folder, capture_output=True, text=True, check=False)
        output = done.stdout + done.stderr
        assert (done.returncode == 0) == succeeds, output
        assert "Traceback" not in output
        return output

    return run


@pytest.fixture(scope="session")
def synthetic_sheet():
    """Write synthetic voices into a folder, and return the rows of their sheet."""

    def write(folder, **settings):
        corpus = Synthetic(format="synthetic", path=folder / "audio", **settings)
        corpus.write_audio()
        rows = [
            (own.source.path, own.speaker, own.diagnoses[0], own.sex, own.age, own.date) for own in corpus.recordings()
        ]
        return pd.DataFrame(rows, columns=["path", "speaker", "label", "sex", "age", "date"])

    return write

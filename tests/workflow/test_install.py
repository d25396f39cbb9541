"""The package as users install it, in a new environment whose path has a space and an accent."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from workspace import CHECKOUT, copy_checkout, write_sheet, write_voices

pytestmark = pytest.mark.install

# Without the variables of an outer make, which would have the inner one announce its folder.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "MAKE"))}


def call(*command, cwd):
    done = subprocess.run(
        command, cwd=cwd, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A fresh checkout after `make run`. Its .venv also serves the other installs, which saves installing torch."""
    folder = copy_checkout(tmp_path_factory.mktemp("clone") / "dépôt cloné")
    return folder, call("make", "run", f"PYTHON={sys.executable}", cwd=folder)


def test_make_run_ends_with_the_headline_and_then_does_nothing(clone):
    folder, first = clone
    written = {file: file.stat().st_mtime_ns for name in ("logs", "results") for file in (folder / name).rglob("*")}
    second = call("make", "run", cwd=folder)
    for terminal in (first, second):
        assert "wav2vec2_base_hier" in terminal and terminal.endswith(f"Report: {folder}/results/demo/report.html\n")
    assert "Nothing to be done" in second
    assert all(file.stat().st_mtime_ns == time for file, time in written.items())


def test_an_editable_install_runs_the_checkouts_workflow(clone):
    folder, _ = clone
    (folder / "config.yaml").write_text((folder / "config.yaml").read_text().replace("[demo]", "[edited]"))
    done = subprocess.run(
        [folder / ".venv/bin/phonascope", "run"], cwd=folder.parent, env=ENVIRONMENT, capture_output=True
    )
    assert b"'edited' is not under `studies`" in done.stderr


@pytest.fixture(params=["wheel", "git"])
def phonascope(request, clone, tmp_path):
    """The installed command. What it was installed from is gone."""
    source, python = copy_checkout(tmp_path / "source"), clone[0] / ".venv/bin/python"
    if request.param == "wheel":
        call(sys.executable, "-m", "build", cwd=source)  # the wheel is built from the sdist
        [requirement] = source.glob("dist/*.whl")
    else:
        call("git", "init", cwd=source)
        call("git", "add", ".", cwd=source)
        call("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-m", "All", cwd=source)
        requirement = f"git+{source.as_uri()}"
    call(python, "-m", "pip", "uninstall", "--yes", "phonascope", cwd=tmp_path)
    call(python, "-m", "pip", "install", "--constraint", CHECKOUT / "envs/pins.txt", requirement, cwd=tmp_path)
    shutil.rmtree(source)
    return python.with_name("phonascope")


def test_an_installed_package_runs_the_demo_and_a_sheet(phonascope, tmp_path):
    folder = tmp_path / "mon étude"
    rows = write_voices(folder / "données", speakers=30)
    write_sheet(folder / "données/ma clinique.csv", rows)

    assert call(phonascope, "run", cwd=folder).endswith(f"Report: {folder}/results/demo/report.html\n")
    call(phonascope, "run", "données/ma clinique.csv", cwd=folder)
    predictions = pd.read_parquet(folder / "results/ma_clinique/predictions.parquet")
    assert set(predictions["recording"]) == {row["path"] for row in rows}
    call(phonascope, "predict", "results/ma_clinique/models/fusion-all", "données", "--output", "a.csv", cwd=folder)

    planned = call(phonascope, "run", "--profile", "slurm", "--dry-run", "--forceall", cwd=folder)
    assert "site-packages/phonascope/shipped/profiles/slurm" in planned and "gpu=1" in planned

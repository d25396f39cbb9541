"""Studies on a real one-node SLURM, whose GPU is a dummy device."""

import os
import re
import tempfile
from pathlib import Path

import pytest
from one_node_slurm import one_node_slurm
from workspace import CHECKOUT, assert_same_results

pytestmark = pytest.mark.slurm

GPU_RULES = {"encode_recordings", "finetune_folds", "finetune_model"}
CPU_RULES = {
    "preprocess_recordings",
    "select_cohort",
    "extract_features",
    "train_folds",
    "refit_model",
    "summarise_study",
    "write_report",
}
LOCAL_RULES = {"open_cache", "stamp_records", "fetch_encoder", "check_band", "publish_results", "tidy_work"}
PROMPTLY = ["--slurm-init-seconds-before-status-checks=1"]


@pytest.fixture(scope="module")
def slurm():
    with tempfile.TemporaryDirectory(prefix="slurm") as folder:  # short, since it holds sockets
        Path(folder).chmod(0o755)
        with one_node_slurm(Path(folder)) as started:
            yield started


def submit(space, slurm, *options, **how):
    space.environment |= slurm.environment
    command = [*space.phonascope, "run", "--profile", "slurm", *PROMPTLY, "--seconds-between-status-checks=1"]
    return space.run(*options, command=command, **how)


@pytest.fixture(scope="module")
def new_study(new_workspace, tiny_encoder):
    def make():
        space = new_workspace(speakers=18)
        tuned = {"type": "finetuned_hierarchical", "model": str(tiny_encoder), "epochs": 1, "validation_share": 0.5}
        space.config["systems"]["tuned"] = {"features": ["waveform"], "classifier": tuned}
        space.study |= {"systems": ["plain", "deep", "tuned"], "models": True}
        return space

    return make


@pytest.fixture(scope="module")
def on_cluster(new_study, slurm):
    """Submitted from one core without a GPU, with the profile's own example as the site's settings."""
    space, one_core = new_study(), {min(os.sched_getaffinity(0))}
    example = (CHECKOUT / "profiles/slurm/config.yaml").read_text().rpartition("#\n")[2]
    site = re.sub(r"^# |.*slurm_account.*\n", "", example, flags=re.MULTILINE)  # this SLURM keeps no accounts
    (space.folder / "site.yaml").write_text(site)
    space.outcome = submit(space, slurm, "--profile", "site.yaml", preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    return space


def test_gpu_rules_and_only_they_ask_for_a_gpu(on_cluster, slurm):
    jobs = slurm.jobs(on_cluster.folder)
    assert {job["rule"] for job in jobs} == GPU_RULES | CPU_RULES
    for job in jobs:
        asked = [value for key, value in job.items() if key.startswith("TresPer") and "gpu" in value]
        found = job["JobState"], len(asked), job["Partition"], job["CPUs/Task"]
        assert found == (("COMPLETED", 1, "gpu", "4") if job["rule"] in GPU_RULES else ("COMPLETED", 0, "cpu", "1"))
        assert job["TimeLimit"] != "UNLIMITED" and job["MinMemoryNode"] != "0"


def test_tiny_rules_stay_local(on_cluster, slurm):
    assert on_cluster.outcome.rules - {job["rule"] for job in slurm.jobs(on_cluster.folder)} == LOCAL_RULES


def test_results_agree_with_a_local_run(on_cluster, new_study):
    local = new_study()
    local.run("--cores", "1")
    assert_same_results(on_cluster, local)


def test_a_second_run_does_nothing_on_the_cluster_or_locally(on_cluster, slurm):
    assert not submit(on_cluster, slurm).logs and not on_cluster.run().logs


def test_a_killed_job_is_explained_and_retried_with_twice_as_much(probed, slurm):
    probed.environment["PROBE"] = "die once"
    outcome = submit(probed, slurm, "--until", "encode_recordings")
    assert "lack of memory" in outcome.terminal
    first, second = (job for job in slurm.jobs(probed.folder) if job["rule"] == "encode_recordings")
    assert (first["JobState"], second["JobState"]) == ("FAILED", "COMPLETED")
    memory = [int(job["MinMemoryNode"].removesuffix("M")) for job in (first, second)]
    assert memory[1] == pytest.approx(2 * memory[0], abs=1) and second["TimeLimit"] > first["TimeLimit"]


def test_a_failed_jobs_cause_reaches_the_terminal(probed, slurm):
    probed.environment["PROBE"] = "refuse"
    assert "the probe says no" in submit(probed, slurm, "--retries=0", fails=True).terminal


def test_a_job_that_runs_out_of_time_says_so(probed, slurm):
    probed.environment["PROBE"] = "stall"
    failed = submit(probed, slurm, "--set-resources", "encode_recordings:runtime=1", "--retries=0", fails=True)
    assert "ran out of time" in failed.terminal

"""Each test changes one thing in a study that is up to date, and leaves it up to date for the next."""

import os
import shutil

import pandas as pd
import pytest
import soundfile
from workspace import ENDING, SVM, TOLERANCE, copy_checkout

from phonascope.models.model import load_model

EXTRACTING = {"preprocess_recordings", "extract_features", "encode_recordings"}


@pytest.fixture(scope="module")
def space(new_workspace, tmp_path_factory):
    space = new_workspace(checkout=copy_checkout(tmp_path_factory.mktemp("edited") / "dépôt édité"), speakers=23)
    space.rows, space.spare = space.rows[:18], space.rows[18:]
    space.config["shard_size"] = 20
    space.first = space.run()
    return space


def stored(space, folder):
    return sorted(pd.read_parquet(space.folder / "work" / folder, columns=["recording"])["recording"])


def assert_each_recording_is_stored_once(space):
    for folder in ("recordings/clinic", "features/clinic/mfcc", "features/clinic/tiny"):
        assert stored(space, folder) == sorted(row["path"] for row in space.rows)


def test_a_run_says_little_and_ends_with_the_headline(space):
    progress, _, headline = space.first.terminal.partition("\nclinic: ")
    lines = [line for line in progress.splitlines() if not line.startswith(("Using workflow", "Assuming"))]
    assert all(" of " in line for line in lines if line), progress
    assert "Balanced accuracy" in headline
    assert headline.endswith(f"Report: {space.results / 'report.html'}\n")


def test_mfccs_are_computed_once_while_the_recordings_are_checked(space):
    [log] = (text for name, text in space.first.logs.items() if name.startswith("extract_features/clinic/mfcc/"))
    assert "computed 0, reused 18" in log and space.first.computed("mfcc") == 18


def test_a_second_run_runs_no_job_and_prints_the_headline(space):
    again = space.run()
    assert not again.logs
    assert "Nothing to be done" in again.terminal and "Balanced accuracy" in again.terminal
    assert again.terminal.endswith("report.html\n")


def test_a_dry_run_gives_jobs_and_reasons(space):
    dry = space.run("--dry-run", "--forcerun", "train_folds")
    assert "rule train_folds" in dry.terminal and "reason: Forced" in dry.terminal
    assert not dry.logs


def test_adding_a_feature_type_and_a_system_runs_their_jobs_and_the_summary(space):
    space.config["features"]["bands"] = {"type": "spectrum"}
    space.config["systems"]["added"] = {"features": ["bands"], "classifier": SVM}
    space.study["systems"].append("added")
    outcome = space.run()
    assert outcome.rules == {"extract_features", "check_band", "train_folds", *ENDING}
    assert set(outcome.of("extract_features")) == {"bands"}
    assert outcome.of("train_folds") == ["added"] and outcome.of("check_band") == ["added.log"]
    assert "added" in set(space.predictions()["system"])


def test_changing_a_classifier_setting_extracts_nothing(space):
    space.config["systems"]["deep"]["classifier"]["costs"] = [3]
    outcome = space.run()
    assert outcome.rules == {"train_folds", *ENDING} and outcome.of("train_folds") == ["deep"]
    candidates = pd.read_parquet(space.results / "candidates.parquet")
    assert set(candidates.query("system == 'deep'")["C"]) == {3}


def test_replacing_a_file_by_an_older_one_of_the_same_length_recomputes_it_alone(space):
    row = space.rows[0]
    file, before = space.folder / row["path"], space.predictions().query("recording == @row['path']")["score"]
    status, (sound, rate) = file.stat(), soundfile.read(file)
    soundfile.write(file, sound[::-1] + 0.3 * sound, rate, "PCM_16")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns - 10**15))
    assert file.stat().st_size == status.st_size
    outcome = space.run()
    assert outcome.computed("tiny") == outcome.computed("mfcc") == 1
    assert (space.predictions().query("recording == @row['path']")["score"] != before).all()


def test_editing_a_features_code_recomputes_that_feature_alone(space):
    with (space.checkout / "src/phonascope/features/cepstra.py").open("a") as imported_by_mfcc:
        imported_by_mfcc.write("\nEDITED = True\n")
    outcome = space.run()
    assert outcome.computed("mfcc") == len(space.rows)
    assert not outcome.rules & {"preprocess_recordings", "encode_recordings", "select_cohort"}
    assert "plain" in outcome.of("train_folds") and "deep" not in outcome.of("train_folds")


def test_correcting_a_label_extracts_nothing(space):
    row = next(row for row in space.rows if row["label"] == "paresis")
    row["label"] = "healthy"
    assert not space.run().rules & EXTRACTING
    assert set(space.predictions().query("recording == @row['path']")["label"]) == {"healthy"}


def test_a_change_is_not_missed_when_snakemakes_records_are_lost(space):
    shutil.rmtree(space.folder / ".snakemake")
    row = next(row for row in space.rows if row["label"] == "hyperfunctional")
    row["label"] = "healthy"
    outcome = space.run()
    assert outcome.computed("tiny") == outcome.computed("mfcc") == 0
    assert set(space.predictions().query("recording == @row['path']")["label"]) == {"healthy"}


def test_removed_results_and_work_are_made_again(space):
    before = space.predictions()
    (space.results / "predictions.parquet").unlink()
    assert space.run().rules == {"publish_results", "tidy_work"}
    shutil.rmtree(space.folder / "work")
    assert space.run().computed("tiny") == len(space.rows)
    pd.testing.assert_frame_equal(space.predictions(), before, atol=TOLERANCE)


def test_a_changed_setting_is_not_missed_when_a_part_of_the_work_is_removed(space):
    before = space.predictions()
    for part in ("features", "recordings", "studies"):
        shutil.rmtree(space.folder / "work" / part)
    source = space.checkout / "src/phonascope/features/mfcc.py"
    source.write_text(source.read_text().replace("self.log_mel(signal)", "self.log_mel(signal**2)"))
    assert space.run().computed("tiny") == 0
    assert not space.predictions().equals(before)


def test_what_a_study_no_longer_has_leaves_its_results_except_a_trained_model(space):
    space.config["systems"]["passing"] = {"features": ["mfcc"], "classifier": SVM}
    systems = space.study["systems"]
    space.study |= {"systems": ["passing"], "models": True, "measures": "glottal_measures"}
    space.run()
    assert set(space.predictions()["system"]) == {"passing"}
    (space.results / "my notes.txt").touch()
    gone = [space.results / name for name in ("measures.csv", "figures/confusion-passing-all.svg")]
    assert all(path.exists() for path in gone)

    space.study |= {"systems": systems, "models": False, "measures": None}
    assert space.run().rules == ENDING
    assert not any(path.exists() for path in gone) and (space.results / "my notes.txt").exists()
    assert set(space.predictions()["system"]) == set(systems)
    assert load_model(space.results / "models/passing-all").card.name == "passing-all"
    shutil.rmtree(space.results / "models")
    assert not space.run().logs
    for file in space.results.rglob("*"):
        assert "passing" not in file.name and not (file.suffix == ".csv" and "passing" in file.read_text())


def test_adding_five_recordings_encodes_those_five(space):
    space.rows += space.spare
    outcome = space.run()
    assert outcome.computed("tiny") == outcome.computed("mfcc") == 5
    assert len(outcome.of("encode_recordings")) == 2  # the shard split
    assert_each_recording_is_stored_once(space)
    assert set(space.predictions()["recording"]) == {row["path"] for row in space.rows}


def test_removing_a_recording_removes_it_and_computes_nothing(space):
    space.rows.pop(1)
    outcome = space.run()
    assert outcome.computed("tiny") == outcome.computed("mfcc") == 0
    assert_each_recording_is_stored_once(space)
    assert set(space.predictions()["recording"]) == {row["path"] for row in space.rows}

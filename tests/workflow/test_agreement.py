import pytest
from workspace import assert_same_results


@pytest.fixture(scope="module")
def on_one_core(new_workspace):
    space = new_workspace()
    space.run("--cores", "1")
    return space


def test_sixteen_cores_agree_with_one(new_workspace, on_one_core):
    space = new_workspace()
    space.run("--cores", "16")
    assert_same_results(space, on_one_core)


def test_a_job_for_each_recording_and_fold_agrees_with_one_for_all(new_workspace, on_one_core):
    space = new_workspace()
    space.config |= {"shard_size": 1, "folds_per_job": 1}
    outcome = space.run()
    assert len(outcome.of("encode_recordings")) == len(space.rows) and len(outcome.of("train_folds")) == 4
    assert_same_results(space, on_one_core)

import json
import shutil
from pathlib import Path

import pytest
from workspace import assert_same_results

pytestmark = pytest.mark.conda


def test_jobs_run_in_the_conda_environment_and_agree(new_workspace):
    assert shutil.which("conda"), "put conda on PATH"
    inside, outside = new_workspace(), new_workspace()
    for space in (inside, outside):
        space.study["systems"].append("probed")
    inside.run("--sdm", "conda")
    outside.run()
    [note] = inside.folder.glob("probe/*.json")
    assert Path(json.loads(note.read_text())["numpy"]).is_relative_to(inside.folder / ".snakemake/conda")
    assert_same_results(inside, outside)

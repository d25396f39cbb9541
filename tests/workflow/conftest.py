import pytest
from tiny_models import tiny_checkpoint
from workspace import Workspace, copy_checkout


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return tiny_checkpoint(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    return copy_checkout(tmp_path_factory.mktemp("checkout") / "dépôt copié")


@pytest.fixture(scope="session")
def new_workspace(tmp_path_factory, checkout, tiny_encoder):
    def make(**options):
        return Workspace(tmp_path_factory.mktemp("study"), **{"checkout": checkout, "encoder": tiny_encoder} | options)

    return make


@pytest.fixture
def probed(new_workspace):
    """A study whose one feature is probe.py."""
    space = new_workspace()
    space.study["systems"] = ["probed"]
    return space

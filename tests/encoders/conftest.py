import pytest
from tiny_models import tiny_checkpoint


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A two-layer model like BASE. Copy it before changing it."""
    return tiny_checkpoint(tmp_path_factory.mktemp("tiny"))

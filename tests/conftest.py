import os
from pathlib import Path

import pytest

REAL_CORPORA = Path(os.environ.get("PHONASCOPE_CORPORA", Path(__file__).parents[2] / "shared" / "corpora"))


@pytest.fixture(scope="session")
def real_corpora():
    """The folder of real recordings: svd/, sheets/, formats/ and voiced/."""
    if not REAL_CORPORA.is_dir():
        pytest.skip("no real recordings; set PHONASCOPE_CORPORA to their folder")
    return REAL_CORPORA

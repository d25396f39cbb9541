import re
from pathlib import Path

import pytest
import yaml

from phonascope.config.load import Config
from phonascope.config.reference import reference

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
CONFIGS = [
    block
    for page in ("README.md", "docs/configuration.md", "docs/studies.md", "docs/models.md")
    for block in re.findall(r"```yaml\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
]


def test_the_reference_is_current():
    assert (ROOT / "docs/reference.md").read_text() == reference()
    assert "| None |" not in reference()


@pytest.mark.parametrize("block", CONFIGS)
def test_the_manuals_configs_are_valid(block):
    user = yaml.safe_load(block)
    assert list(Config(user).studies) == user.get("run", list(user.get("studies", ["demo"])))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []

import re
import tomllib
from pathlib import Path

import pytest

from signalforge import main
from signalforge_lab import reference
from signalforge_shared.config.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_settings_reference_is_current():
    assert (ROOT / "docs/settings.md").read_text() == reference.page(), "Run `make docs`."


def test_every_command_is_listed():
    listed = (ROOT / "docs/commands.md").read_text()
    assert not [name for name in main.SUMMARIES if f"| `{name}" not in listed]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_named_tests_exist_and_examples_load(page):
    text = page.read_text()
    assert all((page.parent / link).exists() for link in re.findall(r"\]\((?!http)([^)#]+)", text))
    tests = "".join(file.read_text() for file in ROOT.glob("[tc]*s/**/test_*.py"))
    assert not [name for name in re.findall(r"`(test_\w+)`", text) if f"def {name}(" not in tests]
    for example in map(tomllib.loads, re.findall(r"```toml\n(.*?)```", text, re.DOTALL)):
        assert "artifacts" in example or Settings.model_validate(example)

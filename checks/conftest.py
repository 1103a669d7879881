"""Checks on real news and recorded replies, which are not part of the project."""

import os
from pathlib import Path

import pytest

REFERENCE = Path(os.environ.get("REFERENCE", Path(__file__).parents[2] / "shared"))


@pytest.fixture(scope="session")
def reference():
    assert (REFERENCE / "corpora").is_dir(), f"Set REFERENCE: {REFERENCE} has no corpora."
    return REFERENCE


@pytest.fixture
def sample(reference):
    return lambda name: (reference / "samples" / name).read_bytes()

import pytest

from tests.support.tuning import Tuned


@pytest.fixture
def tuned(tmp_path):
    return Tuned(tmp_path)

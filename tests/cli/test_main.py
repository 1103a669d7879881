import pytest
from typer.testing import CliRunner

from signalforge import main


@pytest.mark.parametrize("name", main.SUMMARIES)
def test_every_command_is_found_and_has_help(name):
    shown = CliRunner().invoke(main.build_app([name]), [name, "--help"], catch_exceptions=False)
    assert shown.exit_code == 0 and "Usage:" in shown.stdout

import json

import pytest

from signalforge_lab.trial_home import TrialHome
from tests.support.pipeline import WORDS_ONLY, line

# Tags that are left open, since the collector removes what it recognises as HTML.
MARKUP = "Ferry <svg onload=alert(1)> sold <script src=x>"


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    """A running stack with the demo, and a lineage `odd` with markup and Chinese."""
    home = TrialHome(tmp_path_factory.mktemp("reader"))
    home.configure(WORDS_ONLY)
    odd = [
        line(
            1,
            "harbour",
            MARKUP,
            "The ferry was sold with <iframe onload=alert()> painted on its hull.",
        ),
        line(1, "daily", "渡輪撞上安塞港碼頭", "一艘渡輪週一撞上安塞港的碼頭，造成14名乘客受傷。"),
    ]
    with home.up() as address:
        home.output("demo", "--no-serve")
        home.output("replay", home.write_lines("odd.jsonl", odd), "--lineage", "odd")
        home.address = address
        yield home


@pytest.fixture
def configure(served):
    def configure(language="en", **reader):
        table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in reader.items())
        served.configure(f'language = "{language}"\n{WORDS_ONLY}[reader]\n{table}')

    yield configure
    configure()

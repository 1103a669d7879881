import contextlib
import json
import random
import string

import httpx
import pytest
import pytest_asyncio
from playwright.async_api import async_playwright

from signalforge_lab.trial_home import TrialHome
from tests.support import tools
from tests.support.browsing import SIZES
from tests.support.pipeline import WORDS_ONLY, line

# Tags that are left open, since the collector removes what it recognises as HTML.
MARKUP = "Ferry <svg onload=alert(1)> sold <script src=x>"

QUAKE = "Earthquake strikes Veldmark coast, killing 12 people in Tornby"
PUBLISHERS_OF_THE_QUAKE = 19  # more than a card has sources
OTHER_HEADLINE = "Veldmark coast earthquake: 12 people killed as Tornby lighthouse topples"
STORIES_ON_AI = 170  # more than search ranks at once
HEADLINES = [
    "Paul McCartney finishes a last song",
    "Google sells its domains to Squarespace",
    "Library turns off Wi-Fi at night",
    "WHO advises against sweeteners",
    "The baker who showed us rye",
    "Court blocks U.S. merger",
    "Gang exploits CVE-2023-34362 in file transfers",
    "Café chain rewrites its tills in C++",
    "台積電宣布擴建晶圓廠",
    "颱風逼近台灣東部",
]


def busy_days():
    """A widely reported story, much else, a day with no brief, and a late retelling."""
    chance = random.Random(0)

    def words(count):
        return " ".join("".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(count))

    def quake(day, publisher, title=QUAKE):
        return line(day, publisher, title, f"An earthquake near Tornby killed 12. {words(14)}.")

    return [
        *(quake(1, f"outlet{n}") for n in range(PUBLISHERS_OF_THE_QUAKE - 1)),
        quake(1, "last", OTHER_HEADLINE),
        *(line(1, f"paper{n}", title) for n, title in enumerate(HEADLINES)),
        *(line(1, f"blog{n}", f"{words(3)} AI {words(3)}") for n in range(STORIES_ON_AI)),
        quake(3, "weekly"),
    ]


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """A running stack with the demo, a lineage `odd` with markup and Chinese, and one that is `busy`."""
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
        home.output("replay", home.write_lines("busy.jsonl", busy_days()), "--lineage", "busy")
        home.address = address
        yield home


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    """A module's tests share it, so they must share a loop: mark the module with `IN_A_BROWSER`."""
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=tools.chromium())
        yield launched
        await launched.close()


@pytest.fixture
def size(pytestconfig):
    return SIZES[pytestconfig.getoption("screen")]


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser, size):
    """Any console error or CSP violation fails the test, and a failed request unless it `may_fail`."""
    page, problems = await browser.new_page(viewport=size), []
    page.may_fail = False
    page.on("console", lambda said: said.type == "error" and problems.append(said.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("dialog", lambda dialog: problems.append(dialog.message))
    yield page
    await page.close()
    assert not [p for p in problems if not (page.may_fail and "Failed to load resource" in str(p))]


@pytest.fixture
def reader_of(served):
    """A client for a lineage's API."""
    with contextlib.ExitStack() as clients:
        yield lambda lineage: clients.enter_context(
            httpx.Client(base_url=f"{served.address}/api/v1", params={"lineage": lineage})
        )


@pytest.fixture
def configure(served):
    def configure(language="en", **reader):
        table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in reader.items())
        served.configure(f'language = "{language}"\n{WORDS_ONLY}[reader]\n{table}')

    yield configure
    configure()

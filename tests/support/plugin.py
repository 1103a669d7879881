"""What every test and check gets: real servers, a clean environment, and no way to skip."""

import itertools
import os

import psutil
import pytest

from signalforge.servers import postgres as postgres_server
from signalforge_collector.web.client import Web
from signalforge_lab.stand_ins.loopback import Loopback
from signalforge_lab.trial_home import TrialHome
from signalforge_shared.config.collector import CollectorSettings
from tests.support import mail
from tests.support.backend import PASSWORD, open_backend
from tests.support.harvesting import Harvester
from tests.support.pipeline import WORDS_ONLY, Pipeline
from tests.support.watching import Watch

_numbers = itertools.count()


def pytest_addoption(parser):
    parser.addoption(
        "--screen", choices=("phone", "desktop"), default="phone", help="the browser tests' size"
    )


def pytest_configure():
    for name in list(os.environ):
        is_a_makers = name.startswith(("ANTHROPIC_", "OPENAI_"))
        if is_a_makers or name in ("SIGNALFORGE_HOME", "SIGNALFORGE_CONFIG"):
            del os.environ[name]


def _fail_if_skipped(report):
    if report.skipped:
        report.outcome = "failed"
        report.longrepr = f"A test may not be skipped: {report.longrepr}"
        vars(report).pop("wasxfail", None)
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    server = postgres_server.PostgresServer(
        postgres_server.install(), tmp_path_factory.mktemp("postgres"), PASSWORD, durable=False
    )
    server.start()
    yield server
    server.stop()


@pytest.fixture
async def backend(postgres, tmp_path):
    """A freshly provisioned database of the test's own, and NATS once the test asks for it."""
    async with open_backend(postgres, f"test{next(_numbers)}", tmp_path / "backend") as opened:
        yield opened


@pytest.fixture
async def pipeline(backend):
    """The services are not started yet."""
    return Pipeline(backend)


@pytest.fixture
async def services(pipeline):
    async with pipeline.running():
        yield pipeline


@pytest.fixture
def server():
    with Loopback() as loopback:
        yield loopback


@pytest.fixture
async def web():
    client = Web(CollectorSettings())
    yield client
    await client.close()


@pytest.fixture
def harvest(web, server):
    return Harvester(web, server)


@pytest.fixture(scope="session")
def dovecot():
    with mail.running() as running:
        yield running


@pytest.fixture
def mailbox(dovecot, monkeypatch):
    """The mail server, with its password given and its certificate trusted."""
    monkeypatch.setenv("IMAP_PASSWORD", mail.PASSWORD)
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
    return dovecot


@pytest.fixture
async def watch(pipeline, server):
    async with pipeline.running("collector"):
        yield Watch(pipeline, server)


@pytest.fixture
def home(tmp_path):
    """A home for the real command. A test fails if it leaves a process behind."""
    trial = TrialHome(tmp_path / "a home")
    trial.configure(WORDS_ONLY)
    yield trial
    _, alive = psutil.wait_procs(trial.processes(), timeout=15)
    assert not alive

"""`run`, `up` and `replay`, as a user calls them."""

import json
import tempfile
import time
from pathlib import Path

import httpx
import psutil
import pytest

from signalforge import provision
from signalforge.servers import nats
from signalforge.servers.postgres import ADMIN
from signalforge_lab.stand_ins import messages, news
from signalforge_lab.stand_ins.loopback import Answer
from tests.support.backend import PASSWORD
from tests.support.pipeline import WORDS_ONLY

FERRY = {
    "title": "Ferry strikes the pier at Port Ansel",
    "link": "https://harbour.example/ferry",
    "description": "The ferry Skarv struck the pier at Port Ansel, injuring 14 passengers.",
}


def wait_for(probe):
    deadline = time.monotonic() + 60
    while not (found := probe()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


@pytest.fixture
def feeds(home, server):
    server.routes["/feed"] = news.rss([FERRY])
    home.configure(WORDS_ONLY, [f"{server.url}/feed"])


@pytest.mark.usefixtures("feeds")
def test_run_prints_a_brief_and_names_a_failing_source(home, server):
    home.configure(WORDS_ONLY, [f"{server.url}/feed", f"{server.url}/gone"])
    first = home.call("run")
    assert first.returncode == 0, first.stderr
    assert FERRY["title"] in first.stdout and FERRY["link"] in first.stdout
    assert "A source could not be read" in first.stdout and "/gone" not in first.stdout
    assert "/gone" in first.stderr and "404" in first.stderr
    second = home.call("run")
    assert (second.stdout, "Nothing is new" in second.stderr) == (first.stdout, True)


def test_run_fails_if_every_source_does(home, server):
    home.configure(WORDS_ONLY, [server.url])
    done = home.call("run")
    assert (done.returncode, done.stdout) == (1, "")
    assert "Every source failed" in done.stderr


def holds(process, secret):
    """Whether it is anywhere in a process's memory, which a fork could have copied from another."""
    with Path(f"/proc/{process.pid}/mem").open("rb", buffering=0) as memory:
        for area in process.memory_maps(grouped=False):
            start, end = (int(each, 16) for each in area.addr.split("-"))
            if area.perms == "rw-p" and area.rss:
                memory.seek(start)
                if secret.encode() in memory.read(end - start):
                    return True
    return False


@pytest.mark.usefixtures("feeds")
def test_up_serves_restarts_the_dead_follows_the_watchlist_and_keeps_keys_apart(home, server):
    server.routes |= {"/v1/messages": messages.competent, "/fred/series": Answer(status=500)}
    home.variables |= {"MODEL_KEY": "dummy-model-key", "FRED_API_KEY": "dummy-source-key"}
    model = f'[[models]]\nmodel = "m"\nbase_url = "{server.url}"\napi_key_env = "MODEL_KEY"'
    fred = f'[[sources]]\nkind = "fred"\nseries = "X"\nbase_url = "{server.url}"'
    home.configure(f"{WORDS_ONLY}{model}\n{fred}", [f"{server.url}/feed"])
    with home.up() as reader:
        wait_for(lambda: httpx.get(f"{reader}/api/v1/briefs/latest").is_success)
        assert "SignalForge" in httpx.get(reader).text
        holders = {
            key: [name for name in provision.SERVICES[:5] if holds(home.process(name), value)]
            for key, value in home.variables.items()
        }
        assert holders == {"MODEL_KEY": ["curator", "editor"], "FRED_API_KEY": ["collector"]}

        home.process("template").kill()
        home.process("collector").kill()
        home.output("sources", "add", "--no-check", f"{server.url}/added")
        wait_for(lambda: server.asked("/added"))
        assert "is in the brief" in home.output("why", f"{FERRY['link']}?utm_source=x")
        assert "fred X" in home.output("status")
        checked = home.call("doctor")
        assert (checked.returncode, "fred X" in checked.stdout) == (1, True)
        stack = home.processes()
    assert not psutil.wait_procs(stack, timeout=0.5)[1]
    logs = "".join(file.read_text() for file in home.path.rglob("*.log"))
    assert logs and "dummy-" not in logs
    assert "dummy-source-key" not in repr(server.asked("/v1/messages"))


def test_a_killed_curator_is_followed_by_another_model_from_where_it_stopped(home, server):
    def first(request):
        if len(server.requests) == 1:
            return messages.competent(request)
        if curator := home.process("curator"):
            home.configure(WORDS_ONLY + model("second"))
            curator.kill()
        return messages.error(401)

    def model(name):
        return (
            f'[[models]]\nmodel = "{name}"\nbase_url = "{server.url}/{name}"\napi_key_env = "KEY"'
        )

    server.routes = {"/first/v1/messages": first, "/second/v1/messages": messages.competent}
    home.variables["KEY"] = "dummy"
    home.configure(WORDS_ONLY + model("first"))
    lines = list({each["story"]: each for each in news.days(1, 300)}.values())[:80]
    home.output("replay", home.write_lines("day.jsonl", lines), "--lineage", "day")
    judges = [each["judge"] for each in home.export("decisions", "day")]
    assert sorted(judges) == ["first"] * 50 + ["second"] * 30
    pages = filter(messages.is_curator, server.asked("/second/v1/messages"))
    assert sum(len(messages.page_of(request)) for request in pages) == 30


@pytest.mark.usefixtures("feeds")
def test_existing_servers_are_used(home, postgres, tmp_path):
    home.variables["SIGNALFORGE_POSTGRES_SERVER"] = postgres.dsn(ADMIN, PASSWORD, "postgres")
    theirs = nats.NatsServer(
        nats.install(), tmp_path / "nats", home.home.credentials.nats_authorization()
    )
    theirs.start()
    home.variables["SIGNALFORGE_NATS_SERVER"] = theirs.url
    try:
        assert FERRY["title"] in home.output("run")
    finally:
        theirs.stop()
    assert not [*home.path.rglob("PG_VERSION"), *home.path.rglob("jetstream")]


@pytest.mark.parametrize(
    ("toml", "cause"),
    [("langauge = 1", "language"), ('publish_at = "25:00"', "publish_at"), ("[oops", "line 3")],
)
def test_a_mistake_in_the_settings_is_named(home, toml, cause):
    home.configure(toml)
    done = home.call("run")
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_a_bad_replay_line_is_named_before_anything_is_stored(home):
    file = home.write_lines("bad.jsonl", news.days(1, 2))
    file.write_text(file.read_text() + json.dumps({"title": 7}))
    done = home.call("replay", file, "--lineage", "bad")
    assert (done.returncode, "line 4" in done.stderr) == (2, True)


def test_a_busy_port_is_named(home, server):
    done = home.call("up", "--port", server.port)
    assert done.returncode and str(server.port) in done.stderr


def test_a_server_that_cannot_be_downloaded_is_named_with_the_remedy(home, server):
    server.routes["*"] = Answer(status=404)
    home.configure(WORDS_ONLY, [f"{server.url}/feed"])
    with tempfile.TemporaryDirectory() as empty:
        Path(empty).chmod(0o755)  # root passes over a cache that Postgres's user cannot read
        home.variables |= {
            "SIGNALFORGE_CACHE": empty,
            "SIGNALFORGE_CONDA_CHANNEL": f"{server.url}/channel",
            "SIGNALFORGE_NATS_BINARY": str(nats.install()),
        }
        done = home.call("run")
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "SIGNALFORGE_POSTGRES_SERVER" in done.stderr

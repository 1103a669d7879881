"""SignalForge as others install it: from a wheel, a git URL, and as each image does."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from signalforge.home import Home
from signalforge.servers import downloads, postgres
from signalforge.servers import nats as nats_server
from signalforge_lab.stand_ins import news
from signalforge_lab.trial_home import TrialHome
from signalforge_shared.folders import cache_dir
from tests.cli.test_running import FERRY, wait_for
from tests.support.pipeline import WORDS_ONLY

ROOT = Path(__file__).parents[1]
WITH_UV = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
SERVICES = ("collector", "curator", "editor", "validator", "reader", "owner")

pytestmark = pytest.mark.timeout(900)


def call(*command, env=WITH_UV):
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_prints_a_brief_and_serves_it(home, server, tmp_path, way):
    origin = f"git+{ROOT.as_uri()}"
    if way == "wheel":
        call("uv", "build", "--wheel", "--out-dir", tmp_path)
        (origin,) = tmp_path.glob("*.whl")
    call("uv", "venv", "--no-project", "--python", sys.executable, tmp_path / "env")
    call("uv", "pip", "install", "--python", tmp_path / "env", origin)
    home.program = [tmp_path / "env/bin/signalforge"]
    server.routes["/feed"] = news.rss([FERRY])
    home.configure(feeds=[f"{server.url}/feed"])
    assert FERRY["title"] in home.output("run", cwd=tmp_path)
    with home.up() as reader:
        assert FERRY["title"] in httpx.get(f"{reader}/api/v1/briefs/latest").text
        assert httpx.get(f"{reader}/js/main.js").is_success
    if way == "wheel":
        assert "signalforge tune" in home.output("tune", "skill", cwd=tmp_path)
        tuned = json.loads(home.output("tune", "run", "search", "--json", cwd=tmp_path))
        assert 0.5 < tuned["baseline"] <= 1


@pytest.mark.parametrize(
    ("python", "platform", "macos"),
    [
        ("3.11", "x86_64-manylinux_2_28", ""),
        ("3.14", "aarch64-manylinux_2_28", ""),
        ("3.13", "x86_64-apple-darwin", "13.0"),
        ("3.11", "aarch64-apple-darwin", "13.0"),
        ("3.14", "aarch64-apple-darwin", "14.0"),
    ],
)
def test_the_pinned_libraries_have_wheels_for_each_platform(python, platform, macos):
    target = ["--python-version", python, "--python-platform", platform, "--only-binary", ":all:"]
    told = WITH_UV | {"MACOSX_DEPLOYMENT_TARGET": macos}
    assert "onnxruntime==" in call("uv", "pip", "compile", *target, "requirements.txt", env=told)


@pytest.fixture(scope="module")
def compose():
    prefix = cache_dir() / "tools" / "compose"
    downloads.install_from_conda_forge(["docker-compose"], prefix, title="Docker Compose")
    program = next(file for file in prefix.rglob("docker-compose") if file.is_file())
    told = {"HOME": str(prefix), "PATH": os.environ["PATH"]}
    return json.loads(call(program, "--profile", "*", "config", "--format", "json", env=told))[
        "services"
    ]


def test_compose_gives_each_container_only_what_is_its_own(compose):
    def holders(variable):
        return {name for name, each in compose.items() if variable in each.get("environment", {})}

    assert holders("ANTHROPIC_API_KEY") == holders("OPENAI_API_KEY") == {"curator", "editor"}
    assert holders("FRED_API_KEY") == holders("TAVILY_API_KEY") == {"collector"}
    assert holders("IMAP_PASSWORD") == {"collector"}
    assert holders("SMTP_PASSWORD") == {"notifier"}
    ports = {name: each["ports"][0]["host_ip"] for name, each in compose.items() if "ports" in each}
    assert ports == {"reader": "127.0.0.1", "owner": "127.0.0.1"}
    for name in (*SERVICES, "notifier"):
        mounted = {volume["source"] for volume in compose[name]["volumes"]}
        assert mounted - {"config", "cache"} == {f"secrets-{name}"}
        assert compose[name]["healthcheck"]["test"]
    assert [name for name, each in compose.items() if each["user"] in ("0", "root")] == ["prepare"]
    assert compose["prepare"]["network_mode"] == "none"
    for each in compose.values():
        assert each["read_only"]
        assert "build" in each or each["image"].partition(":")[2][0].isdigit()
        assert (
            "build" not in each
            or Path(each["build"]["context"], each["build"]["dockerfile"]).is_file()
        )
        for name, needed in each.get("depends_on", {}).items():
            assert needed["condition"] != "service_healthy" or "healthcheck" in compose[name]


def test_services_installed_as_their_images_are_publish_a_brief(compose, server, tmp_path):
    """Folders stand in for the volumes, and loopback addresses for the containers' names."""
    for name in ("cli", *SERVICES):
        call("sh", "deploy/install.sh", name, tmp_path / name)
    server.routes["/feed"] = news.rss([FERRY])
    TrialHome(tmp_path / "project").configure(WORDS_ONLY, [f"{server.url}/feed"])
    reader_port, nats_port = free_port(), free_port()
    password = Home.at(tmp_path / "srv/state").credentials.postgres_admin
    database = postgres.PostgresServer(postgres.install(), tmp_path / "postgres", password)
    here = {
        "/project": f"{tmp_path}/project",
        "/srv/": f"{tmp_path}/srv/",
        "postgresql://postgres:5432/signalforge": f"postgresql:///postgres?host={database.socket_dir}",
        "nats://nats:4222": f"nats://127.0.0.1:{nats_port}",
        "0.0.0.0": "127.0.0.1",
        "8420": str(reader_port),
        "8421": str(free_port()),
    }

    def container(name, command=None):
        def local(text):
            for there, ours in (here | {"/run/secrets": f"{tmp_path}/srv/secrets/{name}"}).items():
                text = ours + text.removeprefix(there) if text.startswith(there) else text
            return text

        program, *arguments = map(local, command or compose[name]["command"])
        told = {key: local(value) for key, value in compose[name]["environment"].items()}
        image = tmp_path / compose[name]["build"]["args"]["SERVICE"]
        return {"args": [image / "bin" / program, *arguments], "env": told, "cwd": tmp_path}

    config = (ROOT / "deploy/nats.conf").read_text().replace("/data", f"{tmp_path}/data")
    config = re.sub(r"(?m)^(listen|http):.*", "", config)
    (tmp_path / "project/deploy").mkdir()
    (tmp_path / "project/deploy/nats.conf").write_text(config)
    subprocess.run(**container("prepare"), check=True)
    with contextlib.ExitStack() as running:
        database.start()
        running.callback(database.stop)

        def start(**how):
            running.callback(running.enter_context(subprocess.Popen(**how)).terminate)

        on_loopback = ["--addr", "127.0.0.1", "--port", str(nats_port)]
        start(
            args=[
                nats_server.install(),
                "--config",
                tmp_path / "srv/secrets/nats/nats.conf",
                *on_loopback,
            ]
        )
        wait_for(lambda: subprocess.run(**container("provision"), check=False).returncode == 0)
        probes = [container(name, compose[name]["healthcheck"]["test"][1:]) for name in SERVICES]
        assert all(subprocess.run(**probe, check=False).returncode for probe in probes)
        for name in SERVICES:
            start(**container(name))
        for probe in probes:
            wait_for(lambda probe=probe: subprocess.run(**probe, check=False).returncode == 0)
        latest = f"http://127.0.0.1:{reader_port}/api/v1/briefs/latest"
        wait_for(lambda: FERRY["title"] in httpx.get(latest).text)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]

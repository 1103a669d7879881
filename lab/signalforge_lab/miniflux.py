"""A real Miniflux from Debian, as a source to test against and a peer to measure beside."""

import contextlib
import os
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import httpx

from signalforge.servers import postgres
from signalforge_shared.folders import cache_dir

_PASSWORD = "for-trials-only"
_RELEASE = "trixie"


def install() -> Path:
    """Unpacks the package from this machine's Debian mirror, without installing it."""
    folder = cache_dir() / "tools" / "miniflux"
    program = folder / "usr/bin/miniflux"
    if not program.exists():
        (folder / "lists/partial").mkdir(parents=True, exist_ok=True)
        targets = ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"]
        mirror = min(subprocess.check_output(targets, text=True).split(), key=len)
        keyring = "signed-by=/usr/share/keyrings/debian-archive-keyring.gpg"
        (folder / "sources.list").write_text(f"deb [{keyring}] {mirror} {_RELEASE} main\n")
        places = {"State::lists": "lists", "Cache": "cache", "Etc::sourcelist": "sources.list"}
        apt = ["apt-get", "-qq", "-oDir::Etc::sourceparts=-", "-oAPT::Sandbox::User=root"]
        apt += [f"-oDir::{name}={folder / place}" for name, place in places.items()]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "download", "miniflux"], cwd=folder, check=True)
        subprocess.run(["dpkg", "-x", next(folder.glob("*.deb")), folder], check=True)
    return program


@contextlib.contextmanager
def running(folder: Path, workers: int = 16) -> Iterator[httpx.Client]:
    """A client of its API, on a Postgres that is set up as SignalForge's is."""
    database = postgres.PostgresServer(postgres.install(), folder, _PASSWORD)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    login = f"user={postgres.ADMIN} password={_PASSWORD}"
    told = {
        "DATABASE_URL": f"host={database.socket_dir} {login} dbname=postgres sslmode=disable",
        "RUN_MIGRATIONS": "1",
        "CREATE_ADMIN": "1",
        "ADMIN_USERNAME": "admin",
        "ADMIN_PASSWORD": _PASSWORD,
        "LISTEN_ADDR": address,
        "WORKER_POOL_SIZE": str(workers),
        "LOG_FILE": os.devnull,
    }
    with contextlib.ExitStack() as started:
        database.start()
        started.callback(database.stop)
        process = started.enter_context(subprocess.Popen([install()], env=told))
        started.callback(process.terminate)
        client = httpx.Client(base_url=f"http://{address}", auth=("admin", _PASSWORD), timeout=120)
        started.enter_context(client)
        while not _answers(client):
            if process.poll() is not None:
                raise RuntimeError("Miniflux did not start")
            time.sleep(0.1)
        yield client


def database_url(folder: Path) -> str:
    server = postgres.PostgresServer(postgres.install(), folder, _PASSWORD)
    return server.dsn(postgres.ADMIN, _PASSWORD, "postgres")


def _answers(client: httpx.Client) -> bool:
    try:
        return client.get("/v1/me").is_success
    except httpx.TransportError:
        return False

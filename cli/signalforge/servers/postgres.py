"""A private Postgres with pgvector: passwords only, on a Unix socket only."""

import contextlib
import os
import pwd
import shutil
import signal
import stat
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import psutil

from signalforge import folders, processes
from signalforge.processes import Account
from signalforge.servers import downloads
from signalforge_shared.errors import SignalForgeError
from signalforge_shared.folders import cache_dir

ADMIN = "signalforge_admin"
MAJOR_VERSION = 18

_SYSTEM_CACHE = Path("/var/cache/signalforge")
_UTF8_LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
_START_TIMEOUT = 120  # recovery after a crash replays the write-ahead log first
_SETTINGS = {
    "listen_addresses": "",
    "max_connections": "150",
    "shared_buffers": "64MB",
    "jit": "off",
    "io_method": "sync",
    "max_logical_replication_workers": "0",
    "timezone": "UTC",
    "log_checkpoints": "off",
}
_NOT_DURABLE = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}


def install() -> Path:
    """Return the folder of Postgres's programs, downloading them on first use."""
    cache = cache_dir()
    if _account() and not _open_to_all(cache):
        # Postgres refuses to run as root, and its stand-in user cannot look into root's home.
        cache = _SYSTEM_CACHE
    prefix = cache / "servers" / f"postgres-{MAJOR_VERSION}"
    try:
        downloads.install_from_conda_forge(
            [f"postgresql={MAJOR_VERSION}", "pgvector"], prefix, title="Postgres"
        )
    except (downloads.DownloadError, OSError) as error:
        raise SignalForgeError(
            f"Could not download Postgres from conda-forge ({error}): check the network, or set "
            "SIGNALFORGE_POSTGRES_SERVER to the address of a Postgres that has pgvector."
        ) from error
    return prefix / "bin"


class PostgresServer:
    """One cluster in `state_dir`. Its address is the same at every start."""

    def __init__(
        self, bin_dir: Path, state_dir: Path, admin_password: str, *, durable: bool = True
    ) -> None:
        self._bin_dir = bin_dir
        self._state_dir = state_dir.resolve()
        self._admin_password = admin_password
        self._settings = _SETTINGS if durable else _SETTINGS | _NOT_DURABLE
        self._account = _account()
        self._process: subprocess.Popen[bytes] | None = None
        self.log = self._state_dir / "postgres.log"
        self.socket_dir = folders.for_socket(self._state_dir, admin_password)

    @property
    def pid(self) -> int | None:
        """None unless the server is running."""
        return self._process.pid if self._process and self._process.poll() is None else None

    def dsn(self, user: str, password: str, database: str) -> str:
        login = f"{quote(user, safe='')}:{quote(password, safe='')}"
        return f"postgresql://{login}@/{database}?host={self.socket_dir}&port=5432"

    def start(self) -> None:
        """Create the cluster if there is none, and return once it accepts connections."""
        if self.pid:
            return
        folders.make_private(self._state_dir, self._account)
        folders.make_private(self.socket_dir, self._account)
        if not (self._state_dir / "data").exists():
            self._create_cluster()
        self._clear_stale_server()
        options = [f"--{name}={value}" for name, value in self._settings.items()]
        with self._state_for_child() as (state, descriptors):
            self._process = self._spawn(
                "postgres",
                ["-D", f"{state}/data", "-k", str(self.socket_dir), *options],
                descriptors,
            )
        deadline = time.monotonic() + _START_TIMEOUT
        while not self._is_ready():
            if not self.pid or time.monotonic() > deadline:
                self.stop()
                raise self._failure("Postgres did not start")
            time.sleep(0.01)

    def stop(self) -> None:
        if self._process:
            processes.stop(self._process, signal.SIGINT, patience=30)
            self._process = None
            shutil.rmtree(self.socket_dir, ignore_errors=True)

    def _create_cluster(self) -> None:
        # Built under another name, so that an interrupted first run leaves no half of a cluster.
        unfinished = self._state_dir / "data.new"
        shutil.rmtree(unfinished, ignore_errors=True)
        password_file = self._state_dir / "password"
        password_file.write_text(self._admin_password)
        if self._account:
            os.chown(password_file, self._account.uid, self._account.gid)
        with self._state_for_child() as (state, descriptors):
            arguments = [
                f"--pgdata={state}/data.new",
                f"--username={ADMIN}",
                f"--pwfile={state}/password",
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                # Text search takes its idea of a letter from LC_CTYPE.
                f"--lc-ctype={_UTF8_LOCALE}",
                "--locale-provider=builtin",
                "--builtin-locale=C.UTF-8",
                *(["--no-sync"] if "fsync" in self._settings else []),
            ]
            status = self._spawn("initdb", arguments, descriptors).wait()
        password_file.unlink()
        if status != 0:
            raise self._failure("Could not create the database")
        unfinished.rename(self._state_dir / "data")

    def _spawn(
        self, program: str, arguments: list[str], descriptors: list[int]
    ) -> subprocess.Popen[bytes]:
        return processes.spawn(
            [self._bin_dir / program, *arguments],
            log=self.log,
            env={"PATH": os.defpath, "LC_ALL": "C"},
            death_signal=signal.SIGINT,
            account=self._account,
            pass_fds=descriptors,
        )

    @contextlib.contextmanager
    def _state_for_child(self) -> Iterator[tuple[str, list[int]]]:
        """A path by which the child reaches the state folder, and the descriptors that it needs."""
        if not self._account or _open_to_all(self._state_dir.parent):
            yield str(self._state_dir), []
            return
        # An open descriptor leads past parents that the stand-in user may not enter.
        descriptor = os.open(self._state_dir, os.O_RDONLY | os.O_DIRECTORY)
        try:
            yield f"/proc/self/fd/{descriptor}", [descriptor]
        finally:
            os.close(descriptor)

    def _clear_stale_server(self) -> None:
        """End what a killed server left working in the data folder, then lift its locks."""
        data = self._state_dir / "data"
        if (data / "postmaster.pid").exists():
            stale = [
                process
                for process in psutil.process_iter(["name", "cwd"])
                if process.info["name"] == "postgres" and process.info["cwd"] == str(data)
            ]
            for process in stale:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            psutil.wait_procs(stale, timeout=2)
            (data / "postmaster.pid").unlink(missing_ok=True)
        (self.socket_dir / ".s.PGSQL.5432.lock").unlink(missing_ok=True)

    def _is_ready(self) -> bool:
        try:
            return (self._state_dir / "data" / "postmaster.pid").read_text().split()[-1] == "ready"
        except (FileNotFoundError, IndexError):
            return False

    def _failure(self, what: str) -> SignalForgeError:
        return SignalForgeError(f"{what} ({processes.last_line(self.log)}); see {self.log}.")


def _account() -> Account | None:
    """Who stands in for root, whom Postgres refuses."""
    if os.geteuid() != 0:
        return None
    nobody = pwd.getpwnam("nobody")
    return Account(nobody.pw_uid, nobody.pw_gid)


def _open_to_all(folder: Path) -> bool:
    folder = folder.resolve()
    return all(
        step.stat().st_mode & stat.S_IXOTH for step in (folder, *folder.parents) if step.exists()
    )

"""A private NATS server with JetStream, on a loopback port."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from signalforge import processes
from signalforge.servers import downloads
from signalforge_shared.errors import BadInputError, SignalForgeError
from signalforge_shared.folders import cache_dir

_PROGRAM = "nats-server"
_START_TIMEOUT = 60


def install(chosen: str | None = None) -> Path:
    """Find nats-server: the setting, the PATH, conda-forge, then Debian's package."""
    if chosen := chosen or os.environ.get("SIGNALFORGE_NATS_BINARY"):
        if found := shutil.which(chosen):
            return Path(found).absolute()
        raise BadInputError(f"SIGNALFORGE_NATS_BINARY names {chosen}, which is not a program.")
    if found := shutil.which(_PROGRAM) or shutil.which(_PROGRAM, path="/usr/sbin"):
        return Path(found).absolute()

    servers = cache_dir() / "servers"
    conda, debian = servers / "nats", servers / "nats-debian"
    if not downloads.is_installed(debian):
        try:
            downloads.install_from_conda_forge([_PROGRAM], conda, title="NATS")
        except (downloads.DownloadError, OSError):
            _unpack_debian_package(debian)
        else:
            return conda / "bin" / _PROGRAM
    return debian / "usr" / "sbin" / _PROGRAM


def _unpack_debian_package(prefix: Path) -> None:
    """Fetch the package with package lists of our own, which needs no root."""
    work = prefix.with_name(f"{prefix.name}.work")
    apt = ["apt-get", "-o", f"Dir::State::lists={work}/lists", "-o", f"Dir::Cache={work}/cache"]
    try:
        with downloads.installing(prefix):
            if downloads.is_installed(prefix):
                return
            shutil.rmtree(work, ignore_errors=True)
            (work / "lists" / "partial").mkdir(parents=True)
            (work / "cache").mkdir()
            # An unrelated source that fails to update is no reason to give up.
            subprocess.run([*apt, "update"], cwd=work, capture_output=True, check=False)
            subprocess.run([*apt, "download", _PROGRAM], cwd=work, capture_output=True, check=True)
            for package in work.glob("*.deb"):
                subprocess.run(["dpkg", "-x", package, prefix], capture_output=True, check=True)
            (prefix / ".installed").touch()
            shutil.rmtree(work)
    except (OSError, subprocess.CalledProcessError) as error:
        installer = "brew" if sys.platform == "darwin" else "sudo apt"
        raise SignalForgeError(
            f"Could not download NATS: check the network, install it with `{installer} install "
            "nats-server`, or set SIGNALFORGE_NATS_BINARY to a copy of the program."
        ) from error


class NatsServer:
    """One server storing in `state_dir`. It takes a free port, and keeps it across restarts."""

    def __init__(self, binary: Path, state_dir: Path, authorization: str) -> None:
        self._binary = binary
        self._state_dir = state_dir.absolute()
        self._authorization = authorization
        self._port = -1  # asks NATS for any free port
        self._process: subprocess.Popen[bytes] | None = None
        self.log = self._state_dir / "nats.log"
        self.storage = self._state_dir / "jetstream"

    @property
    def pid(self) -> int | None:
        """None unless the server is running."""
        return self._process.pid if self._process and self._process.poll() is None else None

    @property
    def url(self) -> str:
        """The address, without credentials. Known once the server has started."""
        return f"nats://127.0.0.1:{self._port}"

    def start(self) -> None:
        """Return once the server accepts connections."""
        if self.pid:
            return
        self._state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        pid_file = self._state_dir / "nats.pid"
        processes.stop_stale(pid_file)
        for stale in self._state_dir.glob("*.ports"):
            stale.unlink()
        config = self._state_dir / "nats.conf"
        config.touch(mode=0o600)
        config.write_text(self._config())
        self._process = processes.spawn(
            [self._binary, "--config", config], log=self.log, env={}, death_signal=signal.SIGTERM
        )
        processes.record(self._process.pid, pid_file)
        deadline = time.monotonic() + _START_TIMEOUT
        while (port := self._listening_port()) is None:
            if not self.pid or time.monotonic() > deadline:
                self.stop()
                raise SignalForgeError(
                    f"NATS did not start ({processes.last_line(self.log)}); see {self.log}."
                )
            time.sleep(0.01)
        self._port = port

    def stop(self) -> None:
        if self._process:
            processes.stop(self._process, signal.SIGINT, patience=10)
            self._process = None

    def _config(self) -> str:
        folder = json.dumps(str(self._state_dir), ensure_ascii=False)
        return (
            f'listen: "127.0.0.1:{self._port}"\n'
            f"ports_file_dir: {folder}\n"
            f"jetstream {{ store_dir: {folder} }}\n"
            f"{self._authorization}\n"
        )

    def _listening_port(self) -> int | None:
        for ports in self._state_dir.glob("*.ports"):
            try:
                return int(json.loads(ports.read_text())["nats"][0].rpartition(":")[2])
            except ValueError:  # caught while half written
                return None
        return None

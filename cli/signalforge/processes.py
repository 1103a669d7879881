"""Child processes that never outlive the command that started them."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import psutil

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None

# Linux sends the death signal when the *thread* that forked ends, so one lasting thread forks all.
_forker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="forker")


@dataclass(frozen=True)
class Account:
    """The user that a child runs as, when that is not us."""

    uid: int
    gid: int


class Child(Protocol):
    """What we need of a process of ours. A `subprocess.Popen` is one."""

    pid: int

    def poll(self) -> int | None: ...

    def wait(self, timeout: float | None = None) -> int: ...

    def send_signal(self, number: signal.Signals, /) -> None: ...


def spawn(
    command: Sequence[str | Path],
    *,
    log: Path,
    env: Mapping[str, str],
    death_signal: signal.Signals = signal.SIGKILL,
    account: Account | None = None,
    pass_fds: Sequence[int] = (),
) -> subprocess.Popen[bytes]:
    """Start a child that appends its output to `log` and gets `death_signal` if we die.

    It has a session of its own, so Ctrl-C reaches only us and we choose the order of stopping.
    """
    parent = os.getpid()

    def fork() -> subprocess.Popen[bytes]:
        with log.open("ab") as output:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=env,
                cwd="/",
                start_new_session=True,
                preexec_fn=lambda: die_with(parent, death_signal),
                pass_fds=pass_fds,
                user=account.uid if account else None,
                group=account.gid if account else None,
                extra_groups=[] if account else None,
            )

    return _forker.submit(fork).result()


def die_with(parent: int, death_signal: signal.Signals) -> None:
    """Called in a new child, whose parent may be gone already."""
    if _prctl is not None:
        _prctl(_PR_SET_PDEATHSIG, int(death_signal))
    if os.getppid() != parent:
        os._exit(1)


@contextlib.contextmanager
def adopting() -> Iterator[None]:
    """On Linux, a descendant that loses its parent during this block becomes our own child."""
    assert _prctl
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)
    try:
        yield
    finally:
        _prctl(_PR_SET_CHILD_SUBREAPER, 0)


def stop(process: Child, how: signal.Signals, patience: float) -> None:
    """Ask a child to end, and kill it if it takes longer than `patience` seconds."""
    process.send_signal(how)
    try:
        process.wait(patience)
    except subprocess.TimeoutExpired:
        process.send_signal(signal.SIGKILL)
        process.wait()


def record(pid: int, pid_file: Path) -> None:
    """Note a child for `stop_stale`. Its start time tells it from a later holder of the pid.

    The folder's identity tells the note from its copy in a copied home, whose child it is not.
    """
    with contextlib.suppress(psutil.NoSuchProcess, OSError):  # a full disk must not stop a start
        started = psutil.Process(pid).create_time()
        pid_file.write_text(f"{pid} {started} {identity_of(pid_file.parent)}\n")


def stop_stale(pid_file: Path) -> None:
    """Kill the child that an earlier command recorded and left, as systems without PDEATHSIG do."""
    with contextlib.suppress(FileNotFoundError, ValueError, psutil.Error):
        pid, started, folder = pid_file.read_text().split()
        process = psutil.Process(int(pid))
        is_ours = folder == identity_of(pid_file.parent) and process.create_time() == float(started)
        if is_ours and process.status() != psutil.STATUS_ZOMBIE:
            process.kill()
            psutil.wait_procs([process], timeout=2)
    pid_file.unlink(missing_ok=True)


def identity_of(folder: Path) -> str | None:
    """What a folder keeps when it is renamed, and no copy of it shares. None if it is gone."""
    try:
        found = folder.stat()
    except FileNotFoundError:
        return None
    return f"{found.st_dev}:{found.st_ino}"


def last_line(log: Path) -> str:
    """What a child said last, to quote in an error."""
    try:
        with log.open("rb") as file:
            file.seek(max(0, log.stat().st_size - 4096))
            lines = file.read().decode(errors="replace").strip().splitlines()
    except FileNotFoundError:
        lines = []
    return lines[-1] if lines else "no output"

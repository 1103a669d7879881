"""Runs one shell command, and sees that nothing which it started outlives it.

This is a program: `python warden.py LIFELINE COMMAND`. LIFELINE is the read end of a pipe that the
tuner holds open. The pipe closes on a timeout, and also when the tuner is killed with SIGKILL,
which no handler in the tuner could act on. It starts for every command, so it imports little.
"""

# ruff: noqa: PTH123, PTH208

import contextlib
import ctypes
import os
import select
import signal
import sys
import time

GRACE_SECONDS = 2
PR_SET_CHILD_SUBREAPER = 36


def main(lifeline: int, command: str) -> int:
    if sys.platform == "linux":
        # A daemon leaves its process group. This makes it our child once its parent is gone.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    os.set_inheritable(lifeline, False)
    wakeups, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    shell = os.posix_spawn(
        "/bin/sh",
        ["sh", "-c", command],
        os.environ,
        setpgroup=0,
        setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),
    )
    try:
        while lifeline not in select.select([lifeline, wakeups], [], [])[0]:
            os.read(wakeups, 4096)
            if (status := reap().get(shell)) is not None:
                return status if status >= 0 else 128 - status
        return 128 + signal.SIGTERM
    finally:
        stop_all(shell)


def reap() -> dict[int, int]:
    """The exit status of each child that has ended."""
    ended = {}
    with contextlib.suppress(ChildProcessError):
        while (child := os.waitpid(-1, os.WNOHANG))[0]:
            ended[child[0]] = os.waitstatus_to_exitcode(child[1])
    return ended


def stop_all(group: int) -> None:
    """Ask each survivor once, so that a server can shut down cleanly, and then insist."""
    asked: set[int] = set()
    started = time.monotonic()
    while (waited := time.monotonic() - started) < 2 * GRACE_SECONDS:
        reap()
        survivors = [target for target in (-group, *strays(group)) if send(target, 0)]
        if not survivors:
            return
        for target in survivors:
            if waited > GRACE_SECONDS:
                send(target, signal.SIGKILL)
            elif target not in asked:
                send(target, signal.SIGTERM)
                asked.add(target)
        time.sleep(0.01)


def strays(group: int) -> list[int]:
    """Our children outside the command's process group. Only Linux can tell."""
    if sys.platform != "linux":
        return []
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return []
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, ValueError), open(f"/proc/{pid}/stat", "rb") as stat:
            parent, its_group = map(int, stat.read().rpartition(b")")[2].split()[1:3])
            if parent == os.getpid() and its_group != group:
                found.append(int(pid))
    return found


def send(target: int, number: int) -> bool:
    try:
        os.kill(target, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2]))

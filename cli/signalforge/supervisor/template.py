"""`python -m signalforge.supervisor.template SOCKET`: the process that Linux services are forked from.

It imports what the services have in common, so that they share one copy of it in memory and start
sooner. Each reads its keys only after the fork, so none finds another's in its memory.
"""

import gc
import importlib
import os
import runpy
import signal
import socket
import sys
import time

from setproctitle import setproctitle

from signalforge import processes
from signalforge.supervisor.messages import Launch
from signalforge_shared import garbage

_COMMON = (
    "signalforge_shared.bus.process",
    "signalforge_shared.rendering.briefs",
    "signalforge_shared.rules.drafts",
    "signalforge_shared.serving",
    "signalforge_shared.store.briefs",
    "signalforge_shared.store.commands",
    "signalforge_shared.store.editions",
)
_ADOPTION_POLL_SECONDS = 0.001


def main(requests: socket.socket) -> None:
    garbage.without_terminal_libraries()
    for module in _COMMON:
        importlib.import_module(module)
    gc.freeze()  # a collection would write to the shared pages, and so copy them
    supervisor = os.getppid()
    while channels := socket.recv_fds(requests, 1, 1)[1]:
        channel = socket.socket(fileno=channels[0])
        if _fork_an_orphan():
            requests.close()
            processes.die_with(supervisor, signal.SIGKILL)
            _become_a_service(channel)
            return
        channel.close()


def _fork_an_orphan() -> bool:
    """True in the new process. Its parent leaves at once, so that the supervisor adopts it."""
    if go_between := os.fork():
        os.waitpid(go_between, 0)
        return False
    go_between = os.getpid()
    if os.fork():
        os._exit(0)
    while os.getppid() == go_between:
        time.sleep(_ADOPTION_POLL_SECONDS)
    return True


def _become_a_service(channel: socket.socket) -> None:
    with channel, channel.makefile("rb") as told:
        launch = Launch.model_validate_json(told.readline())
        _settle_in(launch)
        channel.sendall(str(os.getpid()).encode())
    runpy.run_module(launch.module, run_name="__main__", alter_sys=True)


def _settle_in(launch: Launch) -> None:
    """Take on all that a newly started program would have been given."""
    os.setsid()
    setproctitle(launch.module)
    with launch.log.open("ab") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    os.environ.clear()
    os.environ.update(launch.environment)
    time.tzset()


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])))

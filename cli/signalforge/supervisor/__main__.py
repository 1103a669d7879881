"""`python -m signalforge.supervisor HOME SOCKET`, started by a command that found none running.

It inherits the home's lock, and a socket that is already listening.
"""

import asyncio
import os
import shutil
import socket
import sys
from pathlib import Path

from signalforge.home_folder import HomeFolder
from signalforge.supervisor.messages import socket_of
from signalforge_shared import garbage


async def supervise(home: HomeFolder, listener: socket.socket) -> None:
    # These wait for `without_terminal_libraries`.
    from signalforge.supervisor.loop import Supervisor
    from signalforge_shared import logs

    logs.configure("supervisor")
    await Supervisor(home).run(listener)
    shutil.rmtree(socket_of(home).parent, ignore_errors=True)
    # The last command waits for its connection to close. Exiting is what closes it, so when that
    # command returns, nothing is left.
    os._exit(0)


garbage.without_terminal_libraries()
asyncio.run(supervise(HomeFolder(Path(sys.argv[1])), socket.socket(fileno=int(sys.argv[2]))))

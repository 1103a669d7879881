"""Runs one model in a process of its own, since only a process's end gives all its memory back."""

import contextlib
import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Sequence

from signalforge_curator.understanding.encoder import Encoder, Vector

Load = Callable[[], Encoder]
"""It is sent to the new process, so it must be one that pickle can name."""


_PATIENCE_SECONDS, _SECONDS_A_TEXT = 120, 1  # far more than the slowest machine needs
_PARENT_CHECK_SECONDS = 1
_NICENESS = 10  # models fill every core, and a close beside them should not have to share its own


class ModelProcessError(Exception):
    pass


class ModelProcessLostError(ModelProcessError):
    """It ended without a reply, as when it is killed. Another may do better."""


class ModelProcess:
    """One caller at a time may use it. The process ends when we do."""

    def __init__(self, load: Load) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,  # Ctrl-C is for us alone
        )
        self.stop = weakref.finalize(self, _end, self._process)
        """Ends the process, as letting go of this object does."""
        self._ask(load)

    def encode(self, texts: Sequence[str]) -> list[Vector]:
        limit = threading.Timer(
            _PATIENCE_SECONDS + _SECONDS_A_TEXT * len(texts), self._process.kill
        )
        limit.daemon = True
        limit.start()
        try:
            return self._ask(list(texts))
        finally:
            limit.cancel()

    def _ask(self, request: Load | list[str]) -> list[Vector]:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            reply = pickle.load(self._process.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            self.stop()
            raise ModelProcessLostError("The model's process has stopped") from None
        if isinstance(reply, str):
            self.stop()
            raise ModelProcessError(reply)
        vectors: list[Vector] = reply
        return vectors


def _end(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(BrokenPipeError), process:  # which closes it, and waits
        process.kill()


def _serve() -> None:
    """Each reply is a list of vectors, or the cause of a failure."""
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints is no reply

    def send(reply: list[Vector] | str) -> None:
        pickle.dump(reply, replies)
        replies.flush()

    try:
        encoder: Encoder = pickle.load(requests)()
        send([])
        while True:
            send(encoder.encode(pickle.load(requests)))
    except (BrokenPipeError, EOFError):
        return
    except Exception as error:  # several libraries, with no common base for their errors
        send(f"{type(error).__name__}: {error}")


def _leave_with(parent: int) -> None:
    """A download can hang, and would keep its lock from the next curator."""
    while os.getppid() == parent:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    os.nice(_NICENESS)
    threading.Thread(target=_leave_with, args=[int(sys.argv[1])], daemon=True).start()
    _serve()

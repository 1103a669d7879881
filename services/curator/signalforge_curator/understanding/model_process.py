"""Runs one model in a process of its own, since only a process's end gives all its memory back."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Sequence

from signalforge_curator.understanding.encoder import Encoder, Vector

Load = Callable[[], Encoder]
"""It is sent to the new process, so it must be one that pickle can name."""


class ModelError(Exception):
    pass


class ModelProcess:
    """One caller at a time may use it. The process ends with its input, and so with us."""

    def __init__(self, load: Load) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=0,  # Ctrl-C is for us alone
        )
        self._ask(load)

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def encode(self, texts: Sequence[str]) -> list[Vector]:
        return self._ask(list(texts))

    def stop(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _ask(self, request: Load | list[str]) -> list[Vector]:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            reply = pickle.load(self._process.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            reply = "The model's process has stopped"
        if isinstance(reply, str):
            self.stop()
            raise ModelError(reply)
        vectors: list[Vector] = reply
        return vectors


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


if __name__ == "__main__":
    _serve()

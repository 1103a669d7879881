"""A temporary home, used through the real command, for tests and benchmarks."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from signalforge.home import Home


@dataclass
class TrialHome:
    path: Path
    variables: dict[str, str] = field(default_factory=dict)
    program: Sequence[str] = (sys.executable, "-m", "signalforge")

    def configure(self, toml: str = "", feeds: Iterable[str] = ()) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        sources = "".join(f'\n[[sources]]\nurl = "{url}"\n' for url in feeds)
        (self.path / "signalforge.toml").write_text(
            f'timezone = "UTC"\nfull_text = false\n{toml}\n{sources}', "utf-8"
        )

    @property
    def environment(self) -> dict[str, str]:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("ANTHROPIC_", "OPENAI_"))
        }
        return inherited | {"SIGNALFORGE_HOME": str(self.path)} | self.variables

    def call(self, *arguments: object, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
        command = [*self.program, *map(str, arguments)]
        return subprocess.run(
            command, env=self.environment, cwd=cwd, capture_output=True, text=True, check=False
        )

    def output(self, *arguments: object, cwd: Path | None = None) -> str:
        done = self.call(*arguments, cwd=cwd)
        if done.returncode:
            raise RuntimeError(f"{arguments} exited with {done.returncode}: {done.stderr}")
        return done.stdout

    def export(self, what: str, lineage: str = "default") -> list[dict[str, Any]]:
        return [
            json.loads(line)
            for line in self.output("export", what, "--lineage", lineage).split("\n")
            if line
        ]

    def write_lines(self, name: str, lines: Iterable[Mapping[str, Any]]) -> Path:
        self.path.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
        return self.path / name

    @contextlib.contextmanager
    def started(self, *arguments: object) -> Iterator[subprocess.Popen[str]]:
        """A command that is left running, and interrupted as Ctrl-C would when the block ends."""
        self.path.mkdir(parents=True, exist_ok=True)
        with (self.path / "stderr.txt").open("a") as errors:
            process = subprocess.Popen(
                [*self.program, *map(str, arguments)],
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                # A shell's background job ignores SIGINT, and would pass that on.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        with process:
            try:
                yield process
            finally:
                process.send_signal(signal.SIGINT)

    @contextlib.contextmanager
    def up(self, *options: object) -> Iterator[str]:
        """The reader's address."""
        with self.started("up", "--port", 0, *options) as process:
            assert process.stdout
            if not (line := process.stdout.readline()):
                raise RuntimeError((self.path / "stderr.txt").read_text())
            yield line.split()[-1].rstrip("/")

    def processes(self) -> list[psutil.Process]:
        """The supervisor, and all the servers and services of this home."""
        found, path = [], str(self.path.resolve())
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                told = [
                    *process.cmdline(),
                    process.cwd(),
                    process.environ().get("SIGNALFORGE_CONFIG", ""),
                ]
                is_stack = process.name() in ("postgres", "nats-server") or any(
                    part.startswith(("signalforge_", "signalforge.supervisor"))
                    for part in process.cmdline()
                )
                if is_stack and any(part == path or part.startswith(f"{path}/") for part in told):
                    found.append(process)
        return found

    def process(self, name: str) -> psutil.Process | None:
        """A service, "supervisor", "postgres", "nats" or "template", if it is running."""
        marks = {
            "supervisor": "signalforge.supervisor",
            "template": "signalforge.supervisor.template",
            "postgres": "-D",
            "nats": "--config",
        }
        for process in self.processes():
            with contextlib.suppress(psutil.Error):
                if marks.get(name, f"signalforge_{name}") in process.cmdline():
                    return process
        return None

    @property
    def home(self) -> Home:
        return Home.at(self.path)

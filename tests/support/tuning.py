"""Tuning specs, made short enough for a test."""

import tomlkit

from signalforge_lab.tuner import session
from signalforge_lab.tuner.store import Store


def limited(spec, trials):
    written = tomlkit.parse(spec.read_text())
    written["max_trials"] = trials
    spec.write_text(tomlkit.dumps(written))
    return spec


class Tuned:
    """A small project, tuned in this process. Its proposer runs one shell line a trial."""

    def __init__(self, folder):
        self.folder = folder / "project"
        self.folder.mkdir()
        self.store = Store(folder / "home")
        self.said = []
        self.spec = {"artifacts": ["level.txt"], "measure": "cat level.txt", "direction": "max"}
        self.write({"level.txt": "1\n"})

    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def propose(self, *lines):
        self.write({f"steps/{number}": line for number, line in enumerate(lines, 1)})
        proposer = {"command": "sh steps/$SIGNALFORGE_TUNE_TRIAL"}
        self.spec |= {"proposer": proposer, "max_trials": len(lines)}

    def run(self, **spec):
        self.spec |= spec
        self.write({"tune.toml": tomlkit.dumps(self.spec)})
        return session.tune(self.folder / "tune.toml", self.store, self.said.append)

    def read(self, name):
        return (self.folder / name).read_text()

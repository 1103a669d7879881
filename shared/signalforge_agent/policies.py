"""The policies: Markdown files that say how to judge. The user's own take the place of ours."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Literal, Self, get_args

from signalforge_agent import fences
from signalforge_agent.toolbox import Arguments
from signalforge_shared import ids
from signalforge_shared.config import loading
from signalforge_shared.config.settings import Settings
from signalforge_shared.errors import BadInputError

Name = Literal["events", "changes", "sources", "importance", "trends", "style"]
NAMES: tuple[Name, ...] = get_args(Name)

_LARGEST = 100_000


class PolicyName(Arguments):
    name: Name


@dataclass(frozen=True)
class Policies:
    """All are read before a run begins, so nothing that a model says ever reaches a path."""

    texts: Mapping[Name, str]

    @classmethod
    def load(cls, config_file: Path, settings: Settings) -> Self:
        folder, given = config_file.parent / "policies", settings.judges.policies
        return cls(
            {name: given.get(name) or _users(folder, name) or shipped(name) for name in NAMES}
        )

    @property
    def version(self) -> str:
        return ids.derive("p", *self.texts.values())

    def inline(self, names: Iterable[Name]) -> str:
        return "\n\n".join(
            fences.block(f"policy-{name}", [self.texts[name].strip()]) for name in names
        )

    async def read_policy(self, policy: PolicyName) -> str:
        """Read a policy that your instructions do not already hold."""
        return self.texts[policy.name]


def shipped(name: Name) -> str:
    return files(__package__).joinpath("default_policies", f"{name}.md").read_text("utf-8")


def interests(settings: Settings) -> str:
    lines = [
        f"{each.weight:+g} {fences.quoted(each.topic)} {' '.join(map(fences.quoted, each.keywords))}".strip()
        for each in settings.interests
    ]
    note = "The reader's interests, weighted from -1 to 1. They are priors, never filters."
    return fences.block("interests", [note, *lines]) if lines else ""


def _users(folder: Path, name: Name) -> str | None:
    file = folder / f"{name}.md"
    if not file.is_symlink() and not file.exists():
        return None
    real = file.resolve()
    if real.parent != folder.resolve() or (real.is_file() and real.stat().st_nlink > 1):
        raise BadInputError(f"The policy {file} is a link to outside its folder: put a copy there.")
    if not real.is_file() or real.stat().st_size > _LARGEST:
        raise BadInputError(f"The policy {file} should be a text file of at most 100 KB.")
    return loading.read_text(real)

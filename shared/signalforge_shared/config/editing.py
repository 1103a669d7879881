"""Changes signalforge.toml, and leaves the user's comments and layout alone."""

import contextlib
import os
import re
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from filelock import FileLock
from tomlkit.items import Array

from signalforge_shared.config import loading
from signalforge_shared.config.lines import line_of
from signalforge_shared.config.settings import Interest, Settings
from signalforge_shared.config.sources import SourceSettings
from signalforge_shared.errors import BadInputError


@dataclass(frozen=True)
class SettingsFile:
    path: Path
    blank: str = ""
    """What it starts from if it does not exist yet."""

    def add_sources(self, sources: Sequence[SourceSettings]) -> list[SourceSettings]:
        """Return those that were not listed yet."""
        new: dict[str, SourceSettings] = {}

        def add(text: str, settings: Settings) -> str:
            new.update({each.id: each for each in sources if each.id not in settings.watchlist})
            tables = [
                {"kind": each.kind} | each.model_dump(mode="json", exclude_defaults=True)
                for each in new.values()
            ]
            return _with_tables(text, "sources", tables)

        self._change(add)
        return list(new.values())

    def remove_source(self, source_id: str) -> None:
        def remove(text: str, settings: Settings) -> str:
            places = [at for at, source in enumerate(settings.sources) if source.id == source_id]
            return _without_tables(text, "sources", places)

        self._change(remove)

    def set_values(self, table: str, values: Mapping[str, object]) -> None:
        def update(text: str, settings: Settings) -> str:
            document = tomlkit.parse(text)
            document.setdefault(table, tomlkit.table()).update(values)
            return document.as_string()

        self._change(update)

    def set_interests(self, interests: Sequence[Interest]) -> None:
        self._change(lambda text, settings: _with_interests(text, settings, interests))

    def weigh_interests(self, weights: Mapping[str, float]) -> None:
        """A topic that is not listed is added, unless its weight is zero."""

        def weigh(text: str, settings: Settings) -> str:
            wanted = {
                t: Interest(topic=t, weight=weight) for t, weight in weights.items() if weight
            }
            for each in settings.interests:
                weight = weights.get(each.topic, each.weight)
                wanted[each.topic] = each.model_copy(update={"weight": weight})
            return _with_interests(text, settings, list(wanted.values()))

        self._change(weigh)

    def _change(self, edit: Callable[[str, Settings], str]) -> None:
        """Whole or not at all, and only if the file reads both before and after."""
        try:
            with FileLock(self.path.with_name(f".{self.path.name}.lock")):
                old = loading.read_settings(self.path) if self.path.exists() else self.blank
                new = edit(old, loading.parse(old, Settings, name=str(self.path)))
                if new != old or not self.path.exists():
                    loading.parse(new, Settings, name=str(self.path))
                    _save(self.path.resolve(), new)
        except OSError as error:
            raise BadInputError(f"Cannot write {self.path}: {error.strerror}.") from None


def _with_interests(text: str, settings: Settings, interests: Sequence[Interest]) -> str:
    """An interest that stays keeps its table, and so its comments."""
    wanted = {each.topic: each for each in interests}
    document, gone = tomlkit.parse(text), []
    tables: Any = document.get("interests", [])
    for place, (table, old) in enumerate(zip(tables, settings.interests, strict=True)):
        if new := wanted.pop(old.topic, None):
            before, after = (each.model_dump(mode="json") for each in (old, new))
            table.update({key: value for key, value in after.items() if value != before[key]})
        else:
            gone.append(place)
    added = [each.model_dump(mode="json", exclude_defaults=True) for each in wanted.values()]
    return _with_tables(
        _without_tables(document.as_string(), "interests", gone), "interests", added
    )


def _with_tables(text: str, key: str, tables: Sequence[Mapping[str, Any]]) -> str:
    if not tables:
        return text
    document = tomlkit.parse(text)
    if isinstance(inline := document.get(key), Array):
        inline.extend(tables)
        return document.as_string()
    written = (f"[[{key}]]\n{tomlkit.dumps(table).strip()}" for table in tables)
    return "\n\n".join(filter(None, [text.rstrip(), *written])) + "\n"


def _without_tables(text: str, key: str, places: Sequence[int]) -> str:
    for place in sorted(places, reverse=True):
        text = _without_table(text, key, place)
    return text


def _without_table(text: str, key: str, place: int) -> str:
    document = tomlkit.parse(text)
    if isinstance(inline := document.get(key), Array):
        del inline[place]
        return document.as_string()
    # tomlkit would take the comments that follow the table, which belong to the next one.
    lines = text.split("\n")
    start = line_of(text, (key, place)) - 1
    end = next(
        (at for at in range(start + 1, len(lines)) if re.match(r"\s*\[\[?[\w\"]", lines[at])),
        len(lines),
    )
    kept = [line for line in lines[start:end] if line.lstrip().startswith("#")]
    return "\n".join([*lines[:start], *kept, *lines[end:]]).rstrip() + "\n"


def _save(file: Path, text: str) -> None:
    if file.exists() and b"\r\n" in file.read_bytes():
        text = text.replace("\n", "\r\n")
    with tempfile.NamedTemporaryFile("wb", dir=file.parent, delete=False) as draft:
        draft.write(text.encode())
        draft.flush()
        os.fsync(draft.fileno())
    with contextlib.suppress(FileNotFoundError):
        Path(draft.name).chmod(file.stat().st_mode)
    Path(draft.name).replace(file)

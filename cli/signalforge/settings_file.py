"""Changes signalforge.toml, and leaves the user's comments and layout alone."""

import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import tomlkit
from filelock import FileLock
from tomlkit.items import Array

from signalforge.home import Home, starter_text
from signalforge_shared.config import loading
from signalforge_shared.config.lines import line_of
from signalforge_shared.config.settings import Settings
from signalforge_shared.config.sources import SourceSettings


def add_sources(home: Home, sources: Sequence[SourceSettings]) -> list[SourceSettings]:
    """Return those that were not listed yet."""
    with FileLock(home.run_file("config.lock")):
        file = home.config_file
        text = loading.read_text(file) if file.exists() else starter_text([])
        listed = loading.parse(text, Settings, name=str(file)).watchlist
        new = list({source.id: source for source in sources if source.id not in listed}.values())
        tables = [{"kind": s.kind} | s.model_dump(mode="json", exclude_defaults=True) for s in new]
        document = tomlkit.parse(text)
        if isinstance(inline := document.get("sources"), Array):
            inline.extend(tables)
            text = document.as_string()
        else:
            text = (
                "\n\n".join(
                    filter(
                        None,
                        [
                            text.rstrip(),
                            *(f"[[sources]]\n{tomlkit.dumps(t).strip()}" for t in tables),
                        ],
                    )
                )
                + "\n"
            )
        if new:
            _save(file, text)
        return new


def remove_source(home: Home, source_id: str) -> None:
    with FileLock(home.run_file("config.lock")):
        text = loading.read_text(home.config_file)
        sources = loading.parse(text, Settings, name=str(home.config_file)).sources
        for place in reversed([at for at, source in enumerate(sources) if source.id == source_id]):
            text = _without(text, place)
        _save(home.config_file, text)


def set_values(home: Home, table: str, values: Mapping[str, object]) -> None:
    with FileLock(home.run_file("config.lock")):
        document = tomlkit.parse(_text_of(home))
        document.setdefault(table, tomlkit.table()).update(values)
        _save(home.config_file, document.as_string())


def weigh_interests(home: Home, weights: Mapping[str, float]) -> None:
    """A topic that is not listed is added, unless its weight is zero."""
    with FileLock(home.run_file("config.lock")):
        document = tomlkit.parse(_text_of(home))
        listed = document.setdefault("interests", tomlkit.aot())
        unlisted = dict(weights)
        for interest in listed:
            interest["weight"] = unlisted.pop(interest["topic"], interest.get("weight", 0.5))
        for topic, weight in unlisted.items():
            if weight:
                listed.append({"topic": topic, "weight": weight})
        _save(home.config_file, document.as_string())


def _text_of(home: Home) -> str:
    return loading.read_text(home.config_file) if home.config_file.exists() else starter_text()


def _without(text: str, place: int) -> str:
    document = tomlkit.parse(text)
    if isinstance(inline := document.get("sources"), Array):
        del inline[place]
        return document.as_string()
    # tomlkit would take the comments that follow the table, which belong to the next one.
    lines = text.split("\n")
    start = line_of(text, ("sources", place)) - 1
    end = next(
        (at for at in range(start + 1, len(lines)) if re.match(r"\s*\[\[?[\w\"]", lines[at])),
        len(lines),
    )
    kept = [line for line in lines[start:end] if line.lstrip().startswith("#")]
    return "\n".join([*lines[:start], *kept, *lines[end:]]).rstrip() + "\n"


def _save(file: Path, text: str) -> None:
    """Whole or not at all, and only if it still reads."""
    loading.parse(text, Settings, name=str(file))
    file = file.resolve()
    if file.exists() and b"\r\n" in file.read_bytes():
        text = text.replace("\n", "\r\n")
    with tempfile.NamedTemporaryFile("wb", dir=file.parent, delete=False) as draft:
        draft.write(text.encode())
        draft.flush()
        os.fsync(draft.fileno())
    if file.exists():
        Path(draft.name).chmod(file.stat().st_mode)
    Path(draft.name).replace(file)

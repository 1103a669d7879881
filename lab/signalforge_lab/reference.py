"""Writes the settings' reference from their own descriptions: `make docs`."""

import datetime
import json
import typing
from collections.abc import Iterator

from pydantic.fields import FieldInfo

from signalforge_shared.config.section import Section
from signalforge_shared.config.settings import Settings

_OPENING = """# Settings

Every key of `signalforge.toml`. [Configuration](configuration.md) has examples. `make docs` writes
this page from the code."""


def page() -> str:
    parts = [_OPENING, "## Top level", _table(Settings)]
    for name, field in Settings.model_fields.items():
        if sections := list(_sections(field.annotation)):
            listed = typing.get_origin(field.annotation) is tuple
            parts += [f"## `[[{name}]]`" if listed else f"## `[{name}]`", field.description or ""]
        for section in sections:
            if len(sections) > 1:
                parts += [
                    f'### `kind = "{section.model_fields["kind"].default}"`',
                    section.__doc__ or "",
                ]
            parts += [_table(section), *_inner_tables(name, section)]
    return "\n\n".join(parts) + "\n"


def _inner_tables(outer: str, section: type[Section]) -> Iterator[str]:
    for name, field in section.model_fields.items():
        for inner in _sections(field.annotation):
            yield from (f"### `[[{outer}.{name}]]`", field.description or "", _table(inner))


def _sections(annotation: object) -> Iterator[type[Section]]:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _sections(argument)


def _table(section: type[Section]) -> str:
    rows = (
        f"| `{name}` | {_default(field)} | {' '.join(field.description.split())} |"
        for name, field in section.model_fields.items()
        if field.description and not any(_sections(field.annotation))
    )
    return "\n".join(["| Key | Default | Meaning |", "|---|---|---|", *rows])


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory or field.default is None:
        return ""
    value = f"{field.default:%H:%M}" if isinstance(field.default, datetime.time) else field.default
    return f"`{json.dumps(value)}`"


if __name__ == "__main__":
    print(page(), end="")

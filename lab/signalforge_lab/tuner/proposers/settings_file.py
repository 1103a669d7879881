"""Reads and sets values in an artifact, and leaves every other byte of it as it was."""

import codecs
from pathlib import PurePath
from typing import Any

import tomlkit
import yaml
from tomlkit.exceptions import TOMLKitError

from signalforge_lab.tuner.proposers import literals
from signalforge_lab.tuner.spec import Setting
from signalforge_shared.errors import BadInputError

_FINDERS = {
    ".json": literals.in_json,
    ".yaml": literals.in_yaml,
    ".yml": literals.in_yaml,
    ".py": literals.in_python,
}


class SettingsFile:
    """A key is the path to a value, with dots between its names."""

    def __init__(self, name: str, content: bytes) -> None:
        self._name, self._suffix = name, PurePath(name).suffix.lower()
        if self._suffix not in (".toml", *_FINDERS):
            raise BadInputError(
                f"Ranges can set values only in a TOML, JSON, YAML or Python file, which {name} is "
                "not. Have your program read its settings from one, or use a command as the proposer."
            )
        self._encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
        try:
            self._load(content.decode(self._encoding))
        except (ValueError, SyntaxError, TOMLKitError, yaml.YAMLError) as error:
            raise BadInputError(f"Cannot read the settings in {name}: {error}") from error

    def get(self, key: str) -> Setting:
        if self._suffix == ".toml":
            table, name = self._in_toml(key)
            value = table[name].unwrap() if hasattr(table[name], "unwrap") else table[name]
        else:
            value = self._literal(key).value
        if not isinstance(value, Setting):
            raise BadInputError(
                f"{key} in {self._name} is not a number, a text or a boolean that is written out "
                "in its place."
            )
        return value

    def set(self, key: str, value: Setting) -> None:
        if self._suffix == ".toml":
            table, name = self._in_toml(key)
            table[name] = value
            self._text = tomlkit.dumps(self._toml)
        else:
            old = self._literal(key)
            written = old.spell(value, self._text[old.start : old.end])
            self._load(self._text[: old.start] + written + self._text[old.end :])

    def content(self) -> bytes:
        return self._text.encode(self._encoding)

    def _load(self, text: str) -> None:
        self._text = text
        if self._suffix == ".toml":
            self._toml: tomlkit.TOMLDocument = tomlkit.parse(text)
        else:
            # Where a key comes twice, the later one is in force.
            self._literals = dict(_FINDERS[self._suffix](text))

    def _literal(self, key: str) -> literals.Literal:
        if key not in self._literals:
            raise self._absent(key)
        return self._literals[key]

    def _in_toml(self, key: str) -> tuple[Any, str]:
        table: Any = self._toml
        rest = key
        while isinstance(table, dict):
            if rest in table:
                return table, rest
            name, _, rest = rest.partition(".")
            table = table.get(name)
        raise self._absent(key)

    def _absent(self, key: str) -> BadInputError:
        return BadInputError(
            f"There is a range for {key}, but {self._name} has no such setting. Add it there with "
            "its present value, or correct the name."
        )

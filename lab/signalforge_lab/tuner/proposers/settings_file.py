"""Reads and sets values in a TOML or JSON artifact, and leaves the rest of it as it was."""

import json
import re
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from signalforge_lab.tuner.spec import Setting
from signalforge_shared.errors import BadInputError


class SettingsFile:
    def __init__(self, name: str, content: bytes) -> None:
        if not name.endswith((".toml", ".json")):
            raise BadInputError(
                f"Ranges can set values only in a .toml or .json file, which {name} is not. Have "
                "your program read its settings from one, or use a command as the proposer."
            )
        self._name = name
        self._is_json = name.endswith(".json")
        try:
            self._text = content.decode("utf-8-sig")
            self._document = json.loads(self._text) if self._is_json else tomlkit.parse(self._text)
        except (ValueError, TOMLKitError) as error:
            raise BadInputError(f"Cannot read the settings in {name}: {error}") from error

    def get(self, key: str) -> Setting:
        table, name = self._find(key)
        value = table[name].unwrap() if hasattr(table[name], "unwrap") else table[name]
        if not isinstance(value, Setting):
            raise BadInputError(f"{key} in {self._name} is not a number, a text or a boolean.")
        return value

    def set(self, key: str, value: Setting) -> None:
        table, name = self._find(key)
        table[name] = value

    def content(self) -> bytes:
        if not self._is_json:
            return tomlkit.dumps(self._document).encode()
        indent = re.search(r"\n([ \t]+)", self._text)
        text = json.dumps(self._document, indent=indent[1] if indent else None, ensure_ascii=False)
        return (text + self._text[len(self._text.rstrip()) :]).encode()

    def _find(self, key: str) -> tuple[Any, str]:
        table, rest = self._document, key
        while isinstance(table, dict):
            if rest in table:
                return table, rest
            name, _, rest = rest.partition(".")
            table = table.get(name)
        raise BadInputError(
            f"There is a range for {key}, but {self._name} has no such setting. Add it there with "
            "its present value, or correct the name."
        )

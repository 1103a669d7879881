"""Reads a TOML file into its settings, or says exactly what is wrong with it."""

import codecs
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from signalforge_shared.config import mistakes
from signalforge_shared.config.settings import Settings
from signalforge_shared.errors import BadInputError

Model = TypeVar("Model", bound=BaseModel)

LARGEST_SETTINGS_MB = 5  # room for about 40,000 sources


def load(path: Path, *, missing_ok: bool = False) -> Settings:
    if missing_ok and not path.exists():
        return Settings()
    return parse(read_settings(path), Settings, name=str(path))


def read_settings(path: Path) -> str:
    if path.is_file() and path.stat().st_size > LARGEST_SETTINGS_MB * 1e6:
        raise BadInputError(f"{path} is too large: settings may take {LARGEST_SETTINGS_MB} MB.")
    return read_text(path)


def read_text(path: Path) -> str:
    """Read a file as editors save it: UTF-8 with or without a BOM, or UTF-16 with one."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}.") from None
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BadInputError(f"{path}, line {line}: not UTF-8. Save the file as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse(document: str, model: type[Model], *, name: str) -> Model:
    try:
        return _validate(tomllib.loads(document), model, name, document)
    except ValueError as error:  # TOML's own error, or a number with thousands of digits
        raise BadInputError(f"{name} is not valid TOML: {error}.") from None
    except RecursionError:
        raise BadInputError(f"{name} nests its lists or tables too deeply to be read.") from None


def override(settings: Settings, overrides: Mapping[str, Any]) -> Settings:
    """Lay a lineage's own settings over the user's. Tables merge; anything else is replaced."""
    if not overrides:
        return settings
    data = _merge(settings.model_dump(), overrides)
    return _validate(data, Settings, "The lineage's settings", document="")


def _validate(data: dict[str, Any], model: type[Model], name: str, document: str) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise BadInputError(mistakes.describe(error, model, data, name, document)) from None


def _merge(base: Mapping[str, Any], top: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in top.items():
        both_tables = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merge(base[key], value) if both_tables else value
    return merged

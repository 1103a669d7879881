"""Puts pydantic's complaints about a TOML file into a sentence each, with key, line and remedy."""

import difflib
import re
import typing
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from signalforge_shared.config.lines import Key, holds, line_of

_SHOWN = 10


def describe(
    error: ValidationError, model: type[BaseModel], data: dict[str, Any], name: str, document: str
) -> str:
    problems = error.errors()
    misspelt = {p["loc"][:-1] for p in problems if p["type"] == "extra_forbidden"}
    sentences = []
    for problem in problems[:_SHOWN]:
        if problem["type"] == "missing" and problem["loc"][:-1] in misspelt:
            continue  # the suggestion for the unknown key already says it
        key = _written_part(problem["loc"], data)
        at_fault = [*key, "kind"] if problem["type"] == "union_tag_invalid" else key
        place = f"{name}, line {line_of(document, at_fault)}" if key and document else name
        sentences.append(f"{place}: {_sentence(problem, key, model)}")
    return "\n".join(sentences)


def _sentence(problem: ErrorDetails, key: Key, model: type[BaseModel]) -> str:
    label = _label(key)
    context = problem.get("ctx", {})
    match problem["type"]:
        case "extra_forbidden":
            return f"unknown key {label}.{_suggestion(key[-1], _keys_at(model, problem['loc']))}"
        case "missing":
            return f"{label or 'the file'} needs the key {problem['loc'][-1]}."
        case "union_tag_invalid":
            hint = _suggestion(context["tag"], re.findall("'(.*?)'", context["expected_tags"]))
            return f"{label} has the unknown kind {context['tag']!r}.{hint}"
        case "tuple_type" | "list_type" if isinstance(problem["input"], dict):
            return f"{label} is a list: write [[{label}]] above each entry."
        case "tuple_type" | "list_type":
            return f"{label} should be a list, not {problem['input']!r}."
        case "union_tag_not_found" if isinstance(problem["input"], dict):
            return f"{label} needs the key kind."
        case "model_type" | "model_attributes_type" | "union_tag_not_found":
            return f"{label} should be a table of keys, not {problem['input']!r}."
    message = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    if message.startswith("should"):
        return f"{label} {message}, not {problem['input']!r}."
    return f"{label}: {message}." if label else f"{message}."


def _written_part(location: Key, data: dict[str, Any]) -> Key:
    """Leave out what pydantic adds to a location: a union's tag, or the key that is missing."""
    key: list[str | int] = []
    for part in location:
        if holds(data, [*key, part]):
            key.append(part)
    return key


def _label(key: Key) -> str:
    """Entries are counted from one, as a person counts them."""
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in key)
    return "".join(parts).removeprefix(".")


def _suggestion(word: object, choices: Iterable[str]) -> str:
    choices = sorted(set(choices))
    if near := difflib.get_close_matches(str(word).lower(), choices, n=1, cutoff=0.55):
        return f" Did you mean {near[0]}?"
    return f" The choices are {', '.join(choices)}."


def _keys_at(model: type[BaseModel], location: Key) -> Iterator[str]:
    tables = [model]
    for part in location[:-1]:
        fields = [t.model_fields[str(part)] for t in tables if part in t.model_fields]
        tagged = [t for t in tables if any(f.default == part for f in t.model_fields.values())]
        if isinstance(part, str):
            inner = [table for field in fields for table in _tables_in(field.annotation)]
            tables = inner or tagged or tables
    for table in tables:
        yield from table.model_fields


def _tables_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _tables_in(argument)

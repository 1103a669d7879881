"""Finds where each value is written in JSON, YAML or Python, and spells a new one to match."""

import ast
import contextlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import yaml

from signalforge_lab.tuner.reading import read_number
from signalforge_lab.tuner.spec import Setting

_JSON_GAP = re.compile(r"[\s,:]*")
_YAML_ANCHOR_OR_TAG = re.compile(r"(?:[&!]\S*\s+)*")


@dataclass(frozen=True)
class Literal:
    value: object
    """None for what is no plain value, such as an expression or an alias."""
    start: int
    end: int
    spell: Callable[[Setting, str], str]
    """The text of a new value, given the text of the old one."""


Found = Iterator[tuple[str, Literal]]


def in_json(text: str) -> Found:
    json.loads(text)  # From here on, the text is known to be well formed.
    return _in_json(text, len(text) - len(text.lstrip()), "")


def _in_json(text: str, start: int, key: str) -> Found:
    decode = json.JSONDecoder().raw_decode
    value, end = decode(text, start)
    yield key, Literal(value, start, end, _spell_json)
    if not isinstance(value, dict | list):
        return
    place, index = _after(_JSON_GAP, text, start + 1), 0
    while place < end - 1:
        name = index
        if isinstance(value, dict):
            name, place = decode(text, place)
            place = _after(_JSON_GAP, text, place)
        yield from _in_json(text, place, _joined(key, name))
        place, index = _after(_JSON_GAP, text, decode(text, place)[1]), index + 1


def _spell_json(value: Setting, old: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def in_yaml(text: str) -> Found:
    seen: set[int] = set()

    def walk(node: yaml.Node, key: str) -> Found:
        # An alias is the very node of its anchor, so setting it would change both.
        is_alias = id(node) in seen
        seen.add(id(node))
        start = _after(_YAML_ANCHOR_OR_TAG, text, node.start_mark.index)
        is_plain = isinstance(node, yaml.ScalarNode) and node.style not in ("|", ">")
        value = _yaml_value(text[start : node.end_mark.index]) if is_plain else None
        yield key, Literal(None if is_alias else value, start, node.end_mark.index, _spell_yaml)
        if isinstance(node, yaml.MappingNode) and not is_alias:
            for name, child in node.value:
                yield from walk(child, _joined(key, name.value))
        elif isinstance(node, yaml.SequenceNode) and not is_alias:
            for index, child in enumerate(node.value):
                yield from walk(child, _joined(key, index))

    for document in list(yaml.compose_all(text, yaml.SafeLoader)):
        yield from walk(document, "")


def _yaml_value(written: str) -> object:
    try:
        value = yaml.safe_load(written)
    except (yaml.YAMLError, ValueError):
        return None
    # PyYAML takes 1e-3 for a text, where YAML 1.2 and its writer mean a number.
    number = read_number(written) if isinstance(value, str) else None
    return value if number is None else number


def _spell_yaml(value: Setting, old: str) -> str:
    if not isinstance(value, str):
        return yaml.safe_dump(value).partition("\n")[0]
    if old.startswith("'") and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    can_be_bare = re.fullmatch(r"\w([\w ./-]*\w)?", value) and _yaml_value(value) == value
    return value if can_be_bare and not old.startswith('"') else _spell_json(value, old)


def in_python(text: str) -> Found:
    """Constants of the module and of its classes, and what their dicts, lists and calls hold."""
    lines = text.encode().splitlines(keepends=True)

    def offset(line: int | None, byte: int | None) -> int:
        assert line is not None
        return len((b"".join(lines[: line - 1]) + lines[line - 1][:byte]).decode())

    def walk(node: ast.AST, key: str) -> Found:
        if isinstance(node, ast.expr):
            value = None
            with contextlib.suppress(ValueError, TypeError):
                value = ast.literal_eval(node)
            start = offset(node.lineno, node.col_offset)
            end = offset(node.end_lineno, node.end_col_offset)
            yield key, Literal(value, start, end, _spell_python)
        for name, child in _named_parts(node):
            yield from walk(child, _joined(key, name))

    return walk(ast.parse(text), "")


def _named_parts(node: ast.AST) -> Iterator[tuple[object, ast.AST]]:
    match node:
        case ast.Module(body=body) | ast.ClassDef(body=body):
            for statement in body:
                match statement:
                    case ast.ClassDef(name=name):
                        yield name, statement
                    case (
                        ast.Assign(targets=[ast.Name(id=name)], value=value)
                        | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                    ):
                        yield name, value
        case ast.Dict(keys=keys, values=values):
            entries = zip(keys, values, strict=True)
            yield from ((k.value, v) for k, v in entries if isinstance(k, ast.Constant))
        case ast.List(elts=items) | ast.Tuple(elts=items):
            yield from enumerate(items)
        case ast.Call(keywords=keywords):
            yield from ((each.arg, each.value) for each in keywords if each.arg)


def _spell_python(value: Setting, old: str) -> str:
    if isinstance(value, str) and not old.endswith("'"):
        return _spell_json(value, old)
    return f"{value:_}" if type(value) is int and "_" in old else repr(value)


def _after(gap: re.Pattern[str], text: str, place: int) -> int:
    found = gap.match(text, place)
    return found.end() if found else place


def _joined(key: str, name: object) -> str:
    return f"{key}.{name}" if key else str(name)

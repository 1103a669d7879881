"""The tools that a model is offered. They are all that it can do."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError

from signalforge_agent.failures import RefusedError
from signalforge_agent.turns import Call, Result, Tool

ALLOWED = {
    "curator": {
        "record_page",
        "search_items",
        "search_ledger",
        "search_web",
        "read_item",
        "read_item_facts",
        "merge_stories",
        "propose_trend",
        "read_policy",
    },
    "editor": {
        "submit_brief",
        "revise_brief",
        "read_materials",
        "read_source",
        "read_source_facts",
        "read_policy",
    },
    "checker": {"refuse_sentences"},
    "proposer": {"edit_artifact", "write_artifact", "finish_proposal"},
    "grader": {"submit_grade"},
    "doctor": {"report_ready"},
}

_PROBLEMS_SHOWN = 8


class Arguments(BaseModel):
    """What a tool takes. A string under a field is shown to the model."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)


Handler = Callable[[Any], Awaitable[str]]
"""Its name and docstring are the tool's, and its one parameter is annotated with its Arguments."""


class Toolbox:
    def __init__(self, stage: str, handlers: Sequence[Handler]) -> None:
        self._stage = stage
        self._handlers = {handler.__name__: handler for handler in handlers}
        self.offered = [
            Tool(
                name,
                " ".join((inspect.getdoc(handler) or "").split()),
                _schema_of(_arguments_of(handler)),
            )
            for name, handler in self._handlers.items()
        ]

    @property
    def names(self) -> list[str]:
        return [tool.name for tool in self.offered]

    @property
    def is_allowed(self) -> bool:
        return set(self.names) <= ALLOWED[self._stage]

    async def use(self, call: Call) -> Result:
        try:
            return Result(call.id, await self._handle(call))
        except RefusedError as refusal:
            return Result(call.id, str(refusal), refused=True)

    async def _handle(self, call: Call) -> str:
        if call.name not in self.names:
            raise RefusedError(f"There is no such tool. Use one of: {', '.join(self.names)}.")
        if not isinstance(call.arguments, dict):
            raise RefusedError("Give the arguments as one valid JSON object.")
        handler = self._handlers[call.name]
        return await handler(parse(_arguments_of(handler), call.arguments))


A = TypeVar("A", bound=BaseModel)


def parse(shape: type[A], given: object) -> A:
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, each['loc']))[:80] or 'input'}: {each['msg']}."
            for each in error.errors()[:_PROBLEMS_SHOWN]
        ]
        raise RefusedError(" ".join(problems)) from None


def _arguments_of(handler: Handler) -> type[BaseModel]:
    shape: type[BaseModel] = next(iter(get_type_hints(handler).values()))
    return shape


def _schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    schema = shape.model_json_schema()
    terse: dict[str, Any] = _terse(schema, schema.get("$defs", {}))
    return terse


def _terse(schema: Any, definitions: dict[str, Any]) -> Any:
    """Without the titles and defaults that pydantic adds, which every call would pay for, and
    without references and null choices, which the templates of small servers drop."""
    if isinstance(schema, list):
        return [_terse(part, definitions) for part in schema]
    if not isinstance(schema, dict):
        return schema
    rest = {key: part for key, part in schema.items() if key not in ("$defs", "$ref")}
    if "$ref" in schema:
        return _terse(definitions[schema["$ref"].rpartition("/")[2]] | rest, definitions)
    if len(choices := rest.get("anyOf", ())) == 2 and choices[1] == {"type": "null"}:
        del rest["anyOf"]
        return _terse(choices[0] | rest, definitions)
    noise = ("title", "default", "additionalProperties")
    return {
        key: _terse(part, definitions)
        for key, part in rest.items()
        if key not in noise or isinstance(part, dict)
    }

"""What OpenAI's two APIs have in common: how they write a tool, its arguments and a call's cost."""

import json
from typing import Any

from signalforge_agent.providers import count
from signalforge_agent.turns import Tool, Usage


def function(tool: Tool) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description, "parameters": tool.schema}


def encoded(arguments: object) -> str:
    """Some servers refuse a conversation in which a call's arguments are not an object."""
    return json.dumps(arguments if isinstance(arguments, dict) else {}, ensure_ascii=False)


def decoded(arguments: str) -> object:
    """What is not JSON is passed on as text, for the tool to refuse."""
    try:
        return json.loads(arguments or "{}")
    except ValueError:
        return arguments


def usage(sent: int, details_of_sent: object, written: int) -> Usage:
    """Here the count of what was sent includes its cached parts."""
    stored = count(details_of_sent, "cache_write_tokens")
    read = count(details_of_sent, "cached_tokens")
    return Usage(max(sent - stored - read, 0), stored, read, written)

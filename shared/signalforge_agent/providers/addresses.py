"""The address to give each SDK, from a `base_url` as a server's own manual might print it."""

import re
from urllib.parse import urlsplit

_ENDPOINT = re.compile(r"(?:/chat/completions|/messages)?/*$")
_VERSION = re.compile(r"/v\d\w*(?:/|$)")


def for_messages(base_url: str | None) -> str:
    """This SDK adds /v1 itself."""
    return _root(base_url or "https://api.anthropic.com").removesuffix("/v1")


def for_chat_completions(base_url: str | None) -> str:
    """This SDK adds no version. Some servers have another than /v1, such as /v1beta/openai."""
    root = _root(base_url or "https://api.openai.com")
    return root if _VERSION.search(urlsplit(root).path) else f"{root}/v1"


def _root(base_url: str) -> str:
    return _ENDPOINT.sub("", base_url, count=1)

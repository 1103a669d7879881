"""The address to give each SDK, from a `base_url` as a server's own manual might print it."""

import re
from urllib.parse import urlsplit

_OPENAI = "api.openai.com"
_ENDPOINT = re.compile(r"(?:/chat/completions|/responses|/messages)?/*$")
_VERSION = re.compile(r"/v\d\w*(?:/|$)")


def for_messages(base_url: str | None) -> str:
    """This SDK adds /v1 itself."""
    return _root(base_url or "https://api.anthropic.com").removesuffix("/v1")


def for_openai(base_url: str | None) -> str:
    """This SDK adds no version. Some servers have another than /v1, such as /v1beta/openai."""
    root = _root(base_url or f"https://{_OPENAI}")
    return root if _VERSION.search(urlsplit(root).path) else f"{root}/v1"


def has_responses(base_url: str | None) -> bool:
    """Whether this is OpenAI's own server, or an address that names the Responses API."""
    parts = urlsplit(base_url or f"https://{_OPENAI}")
    return parts.hostname == _OPENAI or parts.path.rstrip("/").endswith("/responses")


def _root(base_url: str) -> str:
    return _ENDPOINT.sub("", base_url, count=1)

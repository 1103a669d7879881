"""Recognises secrets, to keep them out of commits, logs and prompts."""

import os
import re
from pathlib import PurePosixPath

_FILE_NAME = re.compile(
    r"\.env(\.(?!example|sample|template).+)?|\.netrc|\.pgpass|id_(rsa|ecdsa|ed25519)|.+\.p12"
)
_VARIABLE_NAME = re.compile(r"(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_KNOWN_FORMS = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\w+/=]*"
    r"|\bsk-(ant|proj)-[\w-]{20,}"
    r"|\bgh[pousr]_\w{30,}|\bgithub_pat_\w{30,}"
    r"|\bAKIA[A-Z0-9]{16}\b"
    r"|\bxox[abp]-[\w-]{20,}"
)
# A shorter value, such as "postgres", is too likely to be an ordinary word as well.
_SHORTEST_SECRET = 12


def secret_in(path: str, content: bytes) -> str | None:
    """What makes this file unfit to commit, in words that do not give the secret away."""
    if _FILE_NAME.fullmatch(PurePosixPath(path).name):
        return f"{path} is a file for secrets"
    text = content.decode(errors="replace")
    for name, value in _secret_variables().items():
        if value in text:
            return f"{path} holds the value of ${name}"
    return f"{path} holds a key or token" if _KNOWN_FORMS.search(text) else None


def redact(text: str) -> str:
    for value in _secret_variables().values():
        text = text.replace(value, "[secret]")
    return _KNOWN_FORMS.sub("[secret]", text)


def _secret_variables() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if len(value) >= _SHORTEST_SECRET and _VARIABLE_NAME.search(name) and value[0] != "/"
    }

"""Ids that follow from what they name, so that a repeated handler makes the same row again."""

import base64
import hashlib

_LENGTH = 12  # 60 bits: a collision becomes likely at about a billion rows of one kind
_BYTES = 10  # enough for that length; base 32 is slow to write


def derive(prefix: str, *parts: object) -> str:
    """Return a short opaque id. The prefix tells the kind: i(tem), s(tory), f(act), t(rend)."""
    digest = hashlib.sha256("\0".join(map(str, parts)).encode(errors="replace")).digest()
    return prefix + base64.b32encode(digest[:_BYTES]).decode().lower()[:_LENGTH]

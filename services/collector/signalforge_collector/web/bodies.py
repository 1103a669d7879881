"""Reading a reply's body without letting it, or what it unpacks to, outgrow a limit."""

import zlib

import brotli
import httpx

from signalforge_collector.failures import SourceError

ENCODINGS = "gzip, br"
_GZIP_MAGIC = b"\x1f\x8b"


async def read(response: httpx.Response, limit: int) -> bytes:
    """httpx would unpack each chunk whole, and one small chunk can hold gigabytes."""
    declared = response.headers.get("content-length", "")
    if declared.isdecimal():
        _require_within(int(declared), limit)
    packed = bytearray()
    async for chunk in response.aiter_raw():
        packed += chunk
        _require_within(len(packed), limit)
    body = bytes(packed)
    try:
        for encoding in reversed(response.headers.get("content-encoding", "").lower().split(",")):
            body = _unpack(body, encoding.strip(), limit)
        # A file such as feed.xml.gz is served packed without saying so.
        return _unpack(body, "gzip", limit)
    except (zlib.error, brotli.error):
        raise SourceError("The reply is compressed, and damaged.") from None


def _unpack(body: bytes, encoding: str, limit: int) -> bytes:
    if encoding in ("gzip", "x-gzip") and body.startswith(_GZIP_MAGIC):
        body = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, limit + 1)
    elif encoding == "deflate" and body:
        has_header = body[0] == 0x78
        body = zlib.decompressobj(15 if has_header else -15).decompress(body, limit + 1)
    elif encoding == "br" and body:
        body = brotli.Decompressor().process(body, output_buffer_limit=limit + 1)
    _require_within(len(body), limit)
    return body


def _require_within(size: int, limit: int) -> None:
    if size > limit:
        raise SourceError(f"The reply is larger than {limit / 1e6:g} MB (collector.max_body_mb).")

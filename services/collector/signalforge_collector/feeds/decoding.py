"""Text from bytes whose declared encoding may be missing, too narrow, or wrong."""

import codecs
import re

import charset_normalizer

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (b"<\x00", "utf-16-le"),
    (b"\x00<", "utf-16-be"),
)
# Publishers declare the standard, and write in their system's extension of it.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "shift_jis": "cp932",
    "euc_jp": "euc_jis_2004",
    "euc_kr": "cp949",
}
_IN_DOCUMENT = re.compile(
    rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.:-]+)|<meta[^>]*charset\s*=\s*["']?([\w.:-]+)""",
    re.IGNORECASE,
)
_IN_HEADER = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_ACCENT_AMONG_LETTERS = re.compile(rb"(?<![\x80-\xff])[\x80-\xff]{1,2}(?![\x80-\xff])")


def decode(body: bytes, content_type: str = "") -> str:
    for mark, encoding in _MARKS:
        if body.startswith(mark):
            return body.decode(encoding, errors="replace")
    declared = _declared(body, content_type)
    if body.isascii() and declared:
        return body.decode(declared[0], errors="replace")  # ISO-2022 keeps to seven bits
    # Other encodings almost never pass for UTF-8, so it wins over any declaration.
    as_utf8 = body.decode(errors="replace")
    damaged = as_utf8.count("\ufffd")
    if damaged * 4 <= len(as_utf8) - len(as_utf8.encode("ascii", errors="ignore")):
        return as_utf8
    readings = [body.decode(name, errors="replace") for name in declared if name != "utf-8"]
    if readings:
        return min(readings, key=lambda text: text.count("\ufffd"))
    return body.decode(_guess(body), errors="replace")


def _declared(body: bytes, content_type: str) -> list[str]:
    """The document's own word comes first: a server's is often only its default."""
    names = []
    if found := _IN_DOCUMENT.search(body[:4096]):
        names.append((found[1] or found[2]).decode())
    names += _IN_HEADER.findall(content_type)
    known = []
    for name in names:
        try:
            b"<".decode(name.removeprefix("x-"), errors="replace")  # refuses what is not for text
            codec = codecs.lookup(name.removeprefix("x-")).name
        except (LookupError, ValueError):
            continue
        if not codec.startswith(("utf-16", "utf-32")):  # we have just read it as single bytes
            known.append(_SUPERSETS.get(codec, codec))
    return known


def _guess(body: bytes) -> str:
    high = sum(byte > 0x7F for byte in body[:200_000])
    lone = sum(map(len, _ACCENT_AMONG_LETTERS.findall(body[:200_000])))
    if lone >= 0.9 * high:
        return "cp1252"
    best = charset_normalizer.from_bytes(body[:200_000]).best()
    return best.encoding if best else "cp1252"

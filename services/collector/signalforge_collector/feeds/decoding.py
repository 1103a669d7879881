"""Text from bytes, as a browser decodes it."""

import contextlib

from w3lib.encoding import html_body_declared_encoding, html_to_unicode


def decode(body: bytes, content_type: str = "") -> str:
    """Unlike a page, a feed is seldom looked at, so a wrong label on it can last for years.

    Valid UTF-8 therefore outranks every label, and the document's label outranks the server's.
    """
    if not body.isascii():
        with contextlib.suppress(UnicodeDecodeError):
            return body.decode("utf-8-sig")
    return html_to_unicode(None if html_body_declared_encoding(body) else content_type, body)[1]

"""Signed links that rate one story. Whoever holds one can do that, and nothing else."""

import base64
import datetime
import hmac
from dataclasses import dataclass, field

LIFETIME = datetime.timedelta(days=30)

_SIGNATURE_BYTES = 15  # chat messages are short, and 120 bits cannot be guessed


@dataclass(frozen=True)
class Signer:
    key: str = field(repr=False)

    def link(self, reader_url: str, verdict: str, subject: str, today: datetime.date) -> str:
        """All of it is in the fragment, which no server is sent. The page there asks for a tap."""
        expires = f"{today + LIFETIME:%Y%m%d}"
        signature = f"{expires}-{self._digest(verdict, subject, expires)}"
        return f"{reader_url.rstrip('/')}/#/feedback/{verdict}/{subject}/{signature}"

    def accepts(self, verdict: str, subject: str, signature: str, today: datetime.date) -> bool:
        expires, _, digest = signature.partition("-")
        expected = self._digest(verdict, subject, expires)
        is_ours = hmac.compare_digest(digest.encode(errors="replace"), expected.encode())
        return bool(self.key) and is_ours and f"{today:%Y%m%d}" <= expires

    def _digest(self, *parts: str) -> str:
        digest = hmac.digest(self.key.encode(), "\0".join(parts).encode(errors="replace"), "sha256")
        return base64.b32encode(digest[:_SIGNATURE_BYTES]).decode().lower()

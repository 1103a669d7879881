"""Who may ask: a page of the reader's, with the owner's token or a signed link."""

import datetime
import hmac
from dataclasses import dataclass
from urllib.parse import urlsplit

from signalforge_shared.config.reader import ReaderSettings
from signalforge_shared.environment import Environment
from signalforge_shared.feedback_links import Signer
from signalforge_shared.serving import is_loopback, origin_of


@dataclass(frozen=True)
class Admission:
    told: Environment

    def has_token(self, authorization: str) -> bool:
        token = self.told.owner_token.get_secret_value()
        offered = authorization.encode(errors="replace")
        return bool(token) and hmac.compare_digest(offered, f"Bearer {token}".encode())

    def has_signature(self, verdict: str, subject: str, signature: str) -> bool:
        today = datetime.datetime.now(datetime.UTC).date()
        signer = Signer(self.told.link_key.get_secret_value())
        return signer.accepts(verdict, subject, signature, today)

    def is_the_readers(self, origin: str, reader: ReaderSettings) -> bool:
        """Another port of the same machine is another site, and a "*" among the hosts admits none."""
        if origin in map(origin_of, filter(None, (reader.public_url, *reader.allowed_origins))):
            return True
        try:
            parts = urlsplit(origin)
            host, port = parts.hostname or "", parts.port
        except ValueError:
            return False
        named = [each.lower().removesuffix(f":{port}") for each in reader.allowed_hosts]
        if host in named and host != "*":
            return port in (self.told.reader_port, None)  # with none, it is behind a proxy
        return is_loopback(host) and port == self.told.reader_port

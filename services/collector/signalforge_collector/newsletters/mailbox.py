"""A folder on an IMAP server. It is opened read-only, so no mail is even marked as read."""

import contextlib
import datetime
import difflib
import socket
import ssl
from collections.abc import Iterator
from dataclasses import dataclass

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError
from pydantic import AwareDatetime, BaseModel

from signalforge_collector.failures import SourceError, UnreachableError
from signalforge_shared.config.collector import CollectorSettings
from signalforge_shared.config.sources import ImapSettings

_MAILS_A_BATCH = 50
_BYTES_A_BATCH = 20_000_000
_DAY = datetime.timedelta(days=1)  # a server searches by its own calendar day


class NoSuchFolderError(SourceError):
    """The message names no other folder, since a brief repeats it."""

    def __init__(self, nearest: str | None) -> None:
        super().__init__("The mailbox has no such folder.")
        self.nearest = nearest


class Position(BaseModel):
    """How far a folder has been read."""

    uid_validity: int = 0
    """When this changes, the server has numbered the folder's mails anew."""
    uid: int = 0
    since: AwareDatetime | None = None
    """Mail from before this is history, whatever its number."""
    latest: AwareDatetime | None = None


@dataclass(frozen=True)
class Mail:
    arrived: datetime.datetime
    raw: bytes | None
    """None if it is too large to fetch."""


@dataclass(frozen=True)
class Batch:
    mails: list[Mail]
    position: Position
    has_more: bool


def fetch(
    settings: ImapSettings, password: str, limits: CollectorSettings, position: Position
) -> Batch:
    """The oldest mails after this position. It blocks, so it belongs in a thread."""
    with _in_words(settings, limits), _connected(settings, password, limits) as client:
        validity = _open(client, settings.folder)
        if validity != position.uid_validity:
            since = position.latest or position.since
            position = Position(uid_validity=validity, since=since, latest=position.latest)
        criteria: list[object] = ["UID", f"{position.uid + 1}:*", "UNDELETED"]
        criteria += ["SINCE", (position.since - _DAY).date()] if position.since else []
        # A range that ends in * always holds the folder's last mail, however old.
        waiting = sorted(uid for uid in client.search(criteria) if uid > position.uid)
        mails, size, last = list[Mail](), 0, position.uid
        described = client.fetch(waiting[:_MAILS_A_BATCH], ["RFC822.SIZE", "INTERNALDATE"])
        for last in waiting[:_MAILS_A_BATCH]:
            if about := described.get(last):  # it may have been deleted meanwhile
                raw = None
                if about[b"RFC822.SIZE"] <= limits.max_body_mb * 1e6:
                    raw = client.fetch([last], ["BODY.PEEK[]"]).get(last, {}).get(b"BODY[]", b"")
                mails.append(Mail(about[b"INTERNALDATE"], raw))
                if (size := size + len(raw or b"")) > _BYTES_A_BATCH:
                    break
    latest = max(filter(None, [position.latest, *(mail.arrived for mail in mails)]), default=None)
    reached = position.model_copy(update={"uid": last, "latest": latest})
    return Batch(mails, reached, has_more=bool(waiting) and last < waiting[-1])


def check(settings: ImapSettings, password: str, limits: CollectorSettings) -> None:
    """Raises unless the folder can be opened."""
    with _in_words(settings, limits), _connected(settings, password, limits) as client:
        _open(client, settings.folder)


@contextlib.contextmanager
def _connected(
    settings: ImapSettings, password: str, limits: CollectorSettings
) -> Iterator[IMAPClient]:
    context = ssl.create_default_context()
    with IMAPClient(
        settings.host,
        settings.port,
        ssl=settings.security == "tls",
        ssl_context=context,
        timeout=limits.timeout_seconds,
    ) as client:
        client.normalise_times = False
        if settings.security == "starttls":
            client.starttls(context)
        if (settings.username + password).isascii():
            client.login(settings.username, password)
        else:  # the LOGIN command takes only ASCII
            client.plain_login(settings.username, password)
        yield client


def _open(client: IMAPClient, folder: str) -> int:
    try:
        return int(client.select_folder(folder, readonly=True)[b"UIDVALIDITY"])
    except IMAPClientAbortError:
        raise
    except IMAPClientError:
        names = [name for *_, name in client.list_folders()]
        if folder in names:
            raise
        near = difflib.get_close_matches(folder, names, n=1, cutoff=0.4)
        raise NoSuchFolderError(next(iter(near), None)) from None


@contextlib.contextmanager
def _in_words(settings: ImapSettings, limits: CollectorSettings) -> Iterator[None]:
    """A server's own messages can quote the login."""
    try:
        yield
    except LoginError:
        raise SourceError(
            f"The mail server did not accept the username with the password in "
            f"{settings.password_env}. Most providers want an app password."
        ) from None
    except ssl.SSLCertVerificationError:
        raise SourceError("The mail server's certificate is not valid for it.") from None
    except ssl.SSLError:
        raise SourceError(
            "A secure connection could not be made: check port and security."
        ) from None
    except socket.gaierror:
        raise UnreachableError("The mail server's name could not be resolved.") from None
    except TimeoutError:
        raise UnreachableError(
            f"The mail server did not answer within {limits.timeout_seconds:g} seconds."
        ) from None
    except OSError:
        raise UnreachableError("Could not connect to the mail server.") from None
    except IMAPClientError:
        raise SourceError("The mail server declined a request, or broke the connection.") from None

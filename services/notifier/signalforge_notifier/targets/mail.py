"""Email over SMTP."""

import asyncio
import contextlib
import html
import smtplib
import ssl
import sys
from dataclasses import dataclass
from email.message import EmailMessage
from email.utils import formataddr, formatdate

from signalforge_notifier import chat
from signalforge_notifier.messages import Message
from signalforge_notifier.targets.interface import NotNowError, Part, RefusedError, secret
from signalforge_notifier.targets.posting import TIMEOUT_SECONDS
from signalforge_shared.config.notify import EmailSettings
from signalforge_shared.rendering import html as page

_DOCUMENT = """<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>{title}</title></head>
<body style="margin:0;background:#fbf9f5">
<div style="max-width:640px;margin:0 auto;padding:28px 20px;color:#1c1917;overflow-wrap:anywhere;\
font:17px/1.55 Georgia,'Times New Roman',serif">
{body}
</div></body></html>
"""


@dataclass(frozen=True)
class Email:
    settings: EmailSettings

    def parts(self, message: Message) -> list[Part]:
        document = _DOCUMENT.format(
            title=html.escape(message.title), body=page.render(message.blocks, styled=True)
        )
        (text,) = chat.parts(message.blocks, chat.plain(sys.maxsize))
        return [{"subject": _subject(message), "text": text, "html": document}]

    async def send(self, part: Part, key: str) -> None:
        mail = EmailMessage()
        mail["From"], mail["To"] = (
            formataddr(("SignalForge", self.settings.sender)),
            self.settings.to,
        )
        mail["Subject"], mail["Date"] = part["subject"], formatdate()
        # The same at every try, so a mailbox can drop a second copy.
        mail["Message-ID"] = f"<{key}@{self.settings.sender.rpartition('@')[2]}>"
        mail["Auto-Submitted"] = "auto-generated"
        mail.set_content(part["text"], cte="quoted-printable")
        mail.add_alternative(part["html"], subtype="html", cte="quoted-printable")
        try:
            await asyncio.to_thread(self._submit, mail)
        except smtplib.SMTPRecipientsRefused as error:
            code = min(code for code, _ in error.recipients.values())
            raise _failure(code, "The server refused the recipients") from None
        except smtplib.SMTPAuthenticationError as error:
            raise _failure(
                error.smtp_code, f"The server did not accept {self.settings.password_env}"
            ) from None
        except smtplib.SMTPResponseException as error:
            raise _failure(error.smtp_code, "The server refused the message") from None
        except smtplib.SMTPNotSupportedError:
            raise RefusedError(
                "The server offers no STARTTLS or no login: check security and port."
            ) from None
        except ssl.SSLError:
            raise NotNowError(
                "No secure connection could be made: check security, port and certificate."
            ) from None
        except OSError:
            raise NotNowError("Could not reach the SMTP server, or it broke off.") from None

    def _submit(self, mail: EmailMessage) -> None:
        settings, context = self.settings, ssl.create_default_context()
        password = secret(settings.password_env) if settings.username else ""
        if settings.security == "tls":
            server: smtplib.SMTP = smtplib.SMTP_SSL(
                settings.host, settings.port, timeout=TIMEOUT_SECONDS, context=context
            )
        else:
            server = smtplib.SMTP(settings.host, settings.port, timeout=TIMEOUT_SECONDS)
        with contextlib.closing(server):
            if settings.security == "starttls":
                server.starttls(context=context)
            if settings.username:
                server.login(settings.username, password)
            server.send_message(mail)
            with contextlib.suppress(OSError):  # it has been accepted, whatever happens now
                server.quit()


def _subject(message: Message) -> str:
    """A header takes one line, and would decode "=?…?=" into whatever it hides, line breaks too."""
    return " ".join((message.subject or message.title).split()).replace("=?", "=\u2060?")


def _failure(code: int, what: str) -> Exception:
    return (NotNowError if code < 500 else RefusedError)(f"{what} (SMTP {code}).")

"""The [[notify]] tables. An address that is itself a secret is named by its variable."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from signalforge_shared import ids
from signalforge_shared.config.section import Section, Variable, WebAddress

Mailbox = Annotated[str, Field(pattern=r"^[^\s@<>,;]+@[^\s@<>,;]+$")]
DayName = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
Weekday = Annotated[
    DayName,
    BeforeValidator(lambda day: day.strip().lower() if isinstance(day, str) else day),
]


class Target(Section):
    kind: str
    name: str | None = None
    """What to call it. Two targets of one kind need different names."""
    sections: tuple[str, ...] = ()
    """Send only these sections, or `must_know`, `other`, `reads`, `trends`. The default is all."""
    daily: bool = True
    """Send each brief."""
    weekly: Weekday | None = None
    """A day such as `sunday`, on which to send the week's brief."""
    alerts: bool = True
    """Send alerts for followed topics."""
    feedback_links: bool = True
    """Put links under each story that mark it useful or not. Whoever has the message can use them."""

    @property
    def label(self) -> str:
        return self.name or self.kind

    @property
    def id(self) -> str:
        """Putting a wrong setting right keeps the id, so what is waiting is still sent."""
        return ids.derive("n", self.kind, self.label)


class EmailSettings(Target):
    """Email over SMTP, as HTML with a text part."""

    kind: Literal["email"] = "email"
    host: str = Field(min_length=1)
    """The SMTP server."""
    port: int = Field(default=587, ge=1, le=65_535)
    """Its port."""
    security: Literal["starttls", "tls", "none"] = "starttls"
    """How the connection is encrypted."""
    username: str | None = None
    """The login, if the server wants one."""
    password_env: Variable = "SMTP_PASSWORD"
    """The variable that holds its password."""
    sender: Mailbox
    """The address that it comes from."""
    to: tuple[Mailbox, ...] = Field(min_length=1)
    """The addresses that it goes to."""


class WebhookSettings(Target):
    """The brief as signed JSON."""

    kind: Literal["webhook"] = "webhook"
    url: WebAddress
    """Where to post it."""
    secret_env: Variable = "WEBHOOK_SECRET"
    """The variable that holds the signing secret."""
    secret_format: Literal["text", "standard"] = "text"
    """With `standard` the secret is `whsec_` and base64, as Standard Webhooks libraries take it."""


class SlackSettings(Target):
    """A Slack incoming webhook."""

    kind: Literal["slack"] = "slack"
    url_env: Variable = "SLACK_WEBHOOK_URL"
    """The variable that holds its address."""


class DiscordSettings(Target):
    """A Discord webhook."""

    kind: Literal["discord"] = "discord"
    url_env: Variable = "DISCORD_WEBHOOK_URL"
    """The variable that holds its address."""


class TelegramSettings(Target):
    """A Telegram bot."""

    kind: Literal["telegram"] = "telegram"
    chat_id: str = Field(min_length=1, coerce_numbers_to_str=True)
    """The chat's number, or a `@channel`."""
    token_env: Variable = "TELEGRAM_BOT_TOKEN"
    """The variable that holds the bot's token."""
    base_url: WebAddress = "https://api.telegram.org"
    """The API's address."""


class NtfySettings(Target):
    """An ntfy topic."""

    kind: Literal["ntfy"] = "ntfy"
    topic_env: Variable = "NTFY_TOPIC"
    """The variable that holds the topic, which on an open server is the only secret."""
    token_env: Variable = "NTFY_TOKEN"
    """The variable that holds an optional access token."""
    base_url: WebAddress = "https://ntfy.sh"
    """The server."""


class AppriseSettings(Target):
    """Any other service that Apprise knows, as plain text."""

    kind: Literal["apprise"] = "apprise"
    url_env: Variable = "APPRISE_URL"
    """The variable that holds its Apprise address."""


TargetSettings = Annotated[
    EmailSettings
    | WebhookSettings
    | SlackSettings
    | DiscordSettings
    | TelegramSettings
    | NtfySettings
    | AppriseSettings,
    Field(discriminator="kind"),
]

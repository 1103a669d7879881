"""The [reader] table."""

from pydantic import Field

from signalforge_shared.config.section import Section, WebAddress


class ReaderSettings(Section):
    host: str = "127.0.0.1"
    """The address that `up` listens on."""
    port: int = Field(default=8420, ge=0, le=65_535)
    """The port that `up` listens on."""
    allowed_hosts: tuple[str, ...] = ()
    """The names by which it may be reached, besides loopback."""
    allowed_origins: tuple[WebAddress, ...] = ()
    """Other sites that may call the API, such as one that hosts the frontend."""
    api_url: WebAddress | None = None
    """Where the frontend finds the API. The default is the frontend's own origin."""
    public_url: WebAddress | None = None
    """Its address, for links in the Atom feed and in notifications."""
    operator_pages: bool | None = None
    """Show what was not published too. The default is yes unless the reader is public."""
    show_newsletters: bool | None = None
    """Show what came by mail. The default is yes unless the reader is public, or `operator_pages`
    is false. Set it only behind a login."""

"""The [owner] table."""

from pydantic import Field

from signalforge_shared.config.section import Section, WebAddress


class OwnerSettings(Section):
    enabled: bool = True
    """Run the owner service, so that the page and feedback links can change things."""
    host: str = "127.0.0.1"
    """The address that it listens on."""
    port: int | None = Field(default=None, ge=0, le=65_535)
    """Its port. The default is the one after the reader's, or any if that is taken."""
    public_url: WebAddress | None = None
    """Where a browser finds it behind a proxy. The default is its port on the reader's host."""

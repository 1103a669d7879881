"""The settings of each kind of source."""

from typing import Literal

from signalforge_shared.config.section import Section, WebAddress


class FeedSettings(Section):
    kind: Literal["feed"] = "feed"
    url: WebAddress
    """An RSS, Atom or JSON feed."""
    name: str | None = None
    """What to call it. The default is the feed's own title."""


SourceSettings = FeedSettings

"""The ways in which reading a source fails. Each message is shown to the user as it is."""


class SourceError(Exception):
    """The message never holds an address, which could hold a key."""


class UnreachableError(SourceError):
    """No request reached the site, so the fault may lie with our own network."""


class ThrottledError(SourceError):
    """The site has asked all of our requests to wait."""

    def __init__(self, seconds: float) -> None:
        super().__init__("The site asked for fewer requests, so it is left alone for a while.")
        self.seconds = seconds


class DisabledError(SourceError):
    """Only the user can put this right, by supplying a key or removing the source."""

"""The [collector] and [[research]] tables."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from signalforge_shared.config.section import Section, Variable, WebAddress


def _user_agent(value: str) -> str:
    value = value.strip()
    if not (value and value.isascii() and value.isprintable()):
        raise ValueError("should be one line of printable ASCII, which is all that HTTP carries")
    return value


UserAgent = Annotated[str, AfterValidator(_user_agent)]


class CollectorSettings(Section):
    replicas: int = Field(default=1, ge=1, le=32)
    """How many collectors `up` and `run` start."""
    concurrency: int = Field(default=32, ge=1, le=256)
    """The sources that one collector reads at a time."""
    timeout_seconds: float = Field(default=30, gt=0, le=600)
    """The longest that one request may take, redirects and body included."""
    max_body_mb: float = Field(default=25, gt=0, le=500)
    """The largest reply, after decompression."""
    user_agent: UserAgent = "SignalForge/1 (self-hosted feed reader)"
    """What the collector calls itself. Some sites turn away readers that they do not know."""


class ResearchSettings(Section):
    """A web search service that a model curator may ask. They are tried in order."""

    kind: Literal["tavily", "exa"]
    """Which service."""
    api_key_env: Variable | None = None
    """The variable that holds its key. The default is `TAVILY_API_KEY` or `EXA_API_KEY`."""
    daily_searches: int = Field(default=20, ge=0)
    """The most searches that it is asked for in 24 hours."""
    base_url: WebAddress | None = None
    """The API's address. The default is the service's own."""

    @property
    def key_variable(self) -> str:
        return self.api_key_env or f"{self.kind.upper()}_API_KEY"

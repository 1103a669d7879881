"""The settings of the model judges."""

from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field, ValidationInfo, field_validator

from signalforge_shared.config.section import Section, Variable, WebAddress

Stage = Literal["curator", "editor"]
ProviderName = Literal["anthropic", "openai"]

LOCAL_JUDGE = "local"

# Each maker's own host, and the variable that usually holds its key.
_MAKERS = {
    "anthropic": ("api.anthropic.com", "ANTHROPIC_API_KEY"),
    "openai": ("api.openai.com", "OPENAI_API_KEY"),
}


class ModelSettings(Section):
    model: str = Field(min_length=1)
    """The model's id."""
    provider: ProviderName = "anthropic"
    """The protocol: `anthropic` for the Messages API, or `openai` for OpenAI, OpenRouter, Ollama,
    llama.cpp and vLLM."""
    base_url: WebAddress | None = None
    """The server, with or without `/v1`. The default is the provider's own."""
    api_key_env: Variable | None = Field(default=None, validate_default=True)
    """The environment variable that holds its key. At the provider's own server the default is
    `ANTHROPIC_API_KEY` or `OPENAI_API_KEY`. Another server gets no key, unless it serves a Claude
    model over the Messages API."""
    stages: tuple[Stage, ...] = ("curator", "editor")
    """The chains that it is in."""
    max_tokens: int = Field(default=16_000, ge=64, le=128_000)
    """The longest answer, thinking included."""
    context_tokens: int | None = Field(default=None, ge=1024)
    """The server's context size. Set it for a small server, which may cut a longer question short
    in silence. Pages and outlines are then made to fit."""
    effort: Literal["low", "medium", "high", "xhigh", "max"] | None = None
    """How hard it thinks, for a model that takes this setting."""
    timeout_seconds: float = Field(default=300, gt=0, le=3600)
    """The longest that one call may take."""
    input_usd: float | None = Field(default=None, ge=0)
    """The price of a million input tokens. The default is from a table of hosted models."""
    output_usd: float | None = Field(default=None, ge=0)
    """The price of a million output tokens."""

    @property
    def name(self) -> str:
        """As a judge. A server may call its model "local", which is the local judge's name."""
        return f"model:{self.model}" if self.model == LOCAL_JUDGE else self.model

    @field_validator("api_key_env")
    @classmethod
    def _makers_key(cls, named: str | None, info: ValidationInfo) -> str | None:
        """A maker's key must not go to whatever address `base_url` names."""
        if named:
            return named
        provider, base_url = info.data.get("provider", "anthropic"), info.data.get("base_url")
        host, variable = _MAKERS[provider]
        is_claude = provider == "anthropic" and "claude" in info.data.get("model", "").lower()
        return (
            variable if not base_url or urlsplit(base_url).hostname == host or is_claude else None
        )


class JudgeSettings(Section):
    local: tuple[Stage, ...] = ("curator", "editor")
    """The stages at which the local judge stands in when no model can."""
    daily_budget_usd: float = Field(default=5, ge=0)
    """What a lineage may spend on models in a day."""
    editor_share: float = Field(default=0.2, ge=0, le=1)
    """The part of the budget that the curator must leave for the editor."""
    check_meaning: bool = True
    """After the rules, a model editor's sentences are read against their sources in a fresh
    context, which can only refuse them."""
    policies: dict[str, str] = {}
    """A policy's text by its name, in place of its file. Experiments use this."""

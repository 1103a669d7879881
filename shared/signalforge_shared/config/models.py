"""The settings of the model judges."""

from typing import Literal

from pydantic import Field

from signalforge_shared.config.section import Section, Variable, WebAddress

Stage = Literal["curator", "editor"]


class ModelSettings(Section):
    model: str = Field(min_length=1)
    """The model's id."""
    api_key_env: Variable = "ANTHROPIC_API_KEY"
    """The environment variable that holds its key."""
    base_url: WebAddress | None = None
    """Any server that speaks the Messages API. The default is Anthropic's."""
    stages: tuple[Stage, ...] = ("curator", "editor")
    """The chains that it is in."""
    max_tokens: int = Field(default=16_000, ge=64, le=128_000)
    """The longest answer, thinking included."""
    effort: Literal["low", "medium", "high", "xhigh", "max"] | None = None
    """How hard it thinks, for a model that takes this setting."""
    timeout_seconds: float = Field(default=300, gt=0, le=3600)
    """The longest that one call may take."""
    input_usd: float | None = Field(default=None, ge=0)
    """The price of a million input tokens. The default is assumed from the model's family."""
    output_usd: float | None = Field(default=None, ge=0)
    """The price of a million output tokens."""


class JudgeSettings(Section):
    local: tuple[Stage, ...] = ("curator", "editor")
    """The stages at which the local judge stands in when no model can."""
    daily_budget_usd: float = Field(default=5, ge=0)
    """What a lineage may spend on models in a day."""
    editor_share: float = Field(default=0.2, ge=0, le=1)
    """The part of the budget that the curator must leave for the editor."""
    policies: dict[str, str] = {}
    """A policy's text by its name, in place of its file. Experiments use this."""

"""The settings of the model judges."""

from signalforge_shared.config.section import Section, WebAddress


class ModelSettings(Section):
    model: str
    """The model's id."""
    api_key_env: str = "ANTHROPIC_API_KEY"
    """The environment variable that holds its key."""
    base_url: WebAddress | None = None
    """Any server that speaks the Messages API. The default is Anthropic's."""

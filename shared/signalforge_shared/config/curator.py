"""The [curator] table: how items are searched, paged and grouped."""

from pathlib import Path

from pydantic import Field

from signalforge_shared.config.section import Section

NO_EMBEDDINGS = "none"


class CuratorSettings(Section):
    embedding_model: str = Field(default="Xenova/all-MiniLM-L6-v2", min_length=1)
    """A sentence model: its name on Hugging Face, or a folder. `none` uses words alone."""
    embedding_is_multilingual: bool = False
    """Set this if your own `embedding_model` reads every language."""
    multilingual_model: str = Field(
        default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", min_length=1
    )
    """For items that are not in English, beside the default `embedding_model`. It is downloaded
    (470 MB) once they are 1% of your items. A folder may hold a copy; `none` does without."""
    weights: Path | None = None
    """The local judge's grouping weights, as `signalforge train` writes them."""
    look_back_days: int = Field(default=30, ge=30, le=366)
    """How long a silent story can still be continued."""
    candidates: int = Field(default=5, ge=1, le=20)
    """The most stories that a model is offered for one item."""
    page_size: int = Field(default=50, ge=1, le=500)
    """The items in one call to a model."""
    page_wait_minutes: float = Field(default=120, ge=0, le=1440)
    """How long an item waits for its page to fill before a model sees it anyway."""
    deadline_minutes: float = Field(default=60, ge=0, le=1440)
    """After an edition closes, how long the models may take before the brief goes on without."""
    join_threshold: float = Field(default=0.45, gt=0, lt=1)
    """How sure the local judge must be to put two of an edition's items in one development or story."""
    continue_threshold: float = Field(default=0.45, gt=0, lt=1)
    """How sure it must be that an item continues a development or story of an earlier edition."""
    merge_threshold: float = Field(default=0.6, gt=0, le=1)
    """How sure it must be to merge two earlier stories. 1 never merges."""

"""The [search] table: how the reader ranks results. `signalforge tune` can fit these."""

from pydantic import Field

from signalforge_shared.config.section import Section


class SearchSettings(Section):
    title_weight: float = Field(default=1.0, ge=0, le=10)
    """For having the query's words in the title."""
    brevity_weight: float = Field(default=0.3, ge=0, le=10)
    """For a title that has little else."""
    brief_weight: float = Field(default=0.3, ge=0, le=10)
    """For having been in a brief."""
    coverage_weight: float = Field(default=0.15, ge=0, le=10)
    """For each doubling of its publishers."""
    recency_weight: float = Field(default=0.3, ge=0, le=10)
    """For being recent. It halves in two weeks."""

"""The base of the domain's models."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Immutable. A field added later needs a default, because stored records must still open."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

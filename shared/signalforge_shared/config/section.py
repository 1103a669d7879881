"""The base of every table in the configuration, and the value types that they share."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict


class Section(BaseModel):
    """A string under a field is its description in the reference."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False
    )


def _web_address(value: str) -> str:
    value = value.strip()
    parts = urlsplit(value)
    # Reading the port is what checks it.
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("should be an address that starts with http:// or https://")
    return value


WebAddress = Annotated[str, AfterValidator(_web_address)]

"""Typed records from a service's JSON, in which one bad record costs no other."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator


class Lenient(BaseModel):
    """Ignores unknown fields, and treats null and "" as absent."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {name: value for name, value in data.items() if value not in (None, "")}


R = TypeVar("R", bound=Lenient)


def each(shape: type[R], records: Iterable[object], dropped: Counter[str]) -> list[R]:
    read = []
    for record in records:
        try:
            read.append(shape.model_validate(record))
        except ValidationError:
            dropped["corrupt"] += 1
    return read

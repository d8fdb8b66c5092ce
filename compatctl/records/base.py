"""What all stored types share."""

from typing import Final, Literal

from pydantic import BaseModel, ConfigDict

FORMAT: Final = 2


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, serialize_by_alias=True, validate_by_name=True)


class StoredFile(Stored):
    """A file, or a line of the journal."""

    format: Literal[2] = FORMAT

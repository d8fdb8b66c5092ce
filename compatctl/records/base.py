"""What all stored types share."""

from typing import Final, Literal

from pydantic import BaseModel, ConfigDict

FORMAT: Final = 3


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, serialize_by_alias=True, validate_by_name=True)


class StoredFile(Stored):
    format: Literal[3] = FORMAT


class JournalLine(StoredFile):
    plan: str = ""
    """The id of the plan that it was made for. Format 1 had none."""

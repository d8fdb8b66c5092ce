"""What all definitions share."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from compatctl.values import JsonObject

NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}"
LONGEST_WAIT_MS = 600_000


class Definition(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True)


def check_name(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError(f"{name!r} cannot be a name; use up to 64 letters, digits, dots, dashes and underscores")
    return name


def _check_inside(path: str) -> str:
    if not path or path.startswith("/") or ".." in path.split("/") or "\\" in path:
        raise ValueError(f"{path!r} must be a relative path with forward slashes and no '..'")
    return path


def _check_url_path(path: str) -> str:
    if not path.startswith("/"):
        raise ValueError(f"{path!r} must be a path that starts with '/'")
    return path


def _check_range(bounds: tuple[int, int]) -> tuple[int, int]:
    if bounds[0] > bounds[1]:
        raise ValueError("write the range as [least, most]")
    return bounds


def _check_number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


NOT_A_BOOLEAN = BeforeValidator(_check_number)
Name = Annotated[str, AfterValidator(check_name)]
InnerPath = Annotated[str, AfterValidator(_check_inside)]
UrlPath = Annotated[str, AfterValidator(_check_url_path)]
Milliseconds = Annotated[int, Field(ge=0, le=LONGEST_WAIT_MS), NOT_A_BOOLEAN]
MillisecondRange = Annotated[tuple[Milliseconds, Milliseconds], AfterValidator(_check_range)]


def merged(base: JsonObject, overlay: JsonObject) -> JsonObject:
    """Objects merge at every depth; any other value of the overlay replaces the base's."""
    result = dict(base)
    for key, value in overlay.items():
        old = result.get(key)
        result[key] = merged(old, value) if isinstance(old, dict) and isinstance(value, dict) else value
    return result

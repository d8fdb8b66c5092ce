"""Picks the builder."""

from collections.abc import Callable
from typing import Literal

from compatctl.builders.builder import Builder
from compatctl.builders.local import LocalBuilder
from compatctl.errors import UsageError


def open_builder(kind: Literal["auto", "local", "container"], image: str | None, say: Callable[[str], None]) -> Builder:
    if kind == "container":
        raise UsageError("The container builder is not available. Use --builder local.")
    return LocalBuilder()

"""A YAML file's data, with the line of each value."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from compatctl.errors import UsageError

MOST_VALUES = 100_000
MOST_CHARACTERS = 4_000_000

Location = tuple[str | int, ...]


@dataclass
class Document:
    path: Path
    data: dict[str, Any] = field(default_factory=dict)
    nodes: dict[Location, yaml.Node] = field(default_factory=dict)
    lines: dict[Location, int] = field(default_factory=dict)
    text_lines: Sequence[str] = ()
    values: int = 0
    characters: int = 0

    def charge(self, node: yaml.Node) -> None:
        """Counts every visit, since aliases and merge keys let a short file stand for a huge one."""
        self.values += 1
        self.characters += len(node.value) if isinstance(node, yaml.ScalarNode) else 0
        if self.values > MOST_VALUES or self.characters > MOST_CHARACTERS:
            raise UsageError(
                f"{self.path}:{node.start_mark.line + 1}: past the limit of {MOST_VALUES:,} keys and values or "
                f"{MOST_CHARACTERS:,} characters, aliases expanded. Shorten it."
            )

    def where(self, *location: str | int) -> str:
        return f"{self.path}:{self.lines.get(self.locate(location), 1)}"

    def locate(self, location: Sequence[str | int]) -> Location:
        """The part of pydantic's location that is in the file; the rest names union members and missing keys."""
        found: Location = ()
        for part in location:
            if (*found, part) in self.nodes:
                found = (*found, part)
        return found

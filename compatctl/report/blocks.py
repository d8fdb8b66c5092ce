"""A report before it has a format. Strings are raw here; each format escapes them as it writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

State = Literal["pass", "known", "fail", "inconclusive", "not-measured"]


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Mark:
    """A verdict inside a sentence or a table."""

    state: State

    @property
    def text(self) -> str:
        return {"fail": "FAIL", "known": "pass (known)", "not-measured": "not measured"}.get(self.state, self.state)


Span = str | Code | Mark
Text = Span | tuple[Span, ...]


def spans(text: Text) -> tuple[Span, ...]:
    return text if isinstance(text, tuple) else (text,)


def plain(text: Text) -> str:
    return "".join(span if isinstance(span, str) else span.text for span in spans(text))


def joined(parts: Sequence[Text], separator: str = ", ") -> tuple[Span, ...]:
    return tuple(span for part in parts for span in (separator, *spans(part)))[1:]


def codes(names: Sequence[str], most: int = 12) -> tuple[Span, ...]:
    rest = (f" and {len(names) - most:,} more",) if len(names) > most else ()
    return (*joined([Code(name) for name in names[:most]]), *rest)


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar = "paragraph"
    text: Text


@dataclass(frozen=True)
class Heading:
    kind: ClassVar = "heading"
    text: Text


@dataclass(frozen=True)
class Bullets:
    kind: ClassVar = "bullets"
    entries: Sequence[Text]


@dataclass(frozen=True)
class Table:
    kind: ClassVar = "table"
    columns: Sequence[Text]
    rows: Sequence[Sequence[Text]]


@dataclass(frozen=True)
class Listing:
    kind: ClassVar = "listing"
    lines: Sequence[str]
    language: Literal["sh", "text", "js"] = "sh"


@dataclass(frozen=True)
class Figure:
    kind: ClassVar = "figure"
    title: str
    file: str
    svg: str


@dataclass(frozen=True)
class Folded:
    kind: ClassVar = "folded"
    label: str
    blocks: Sequence["Block"]


Block = Paragraph | Heading | Bullets | Table | Listing | Figure | Folded


@dataclass(frozen=True)
class Chapter:
    anchor: str
    title: str
    blocks: Sequence[Block]


Fact = tuple[str, Text]


@dataclass(frozen=True)
class Headline:
    title: str
    state: State | None
    answer: str
    notices: Sequence[str]
    """What a reader must know before trusting the figures."""
    results: Sequence[Fact]
    setup: Sequence[Fact]
    causes: Sequence[Block] = ()

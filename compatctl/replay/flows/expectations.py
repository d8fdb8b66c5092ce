"""For a difference, lines of `expect` that every control meets and the subject's trial does not."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from pydantic import JsonValue

from compatctl.judge.facets.errors import message_of
from compatctl.judge.facets.signatures import endpoint_of
from compatctl.records.page import STEP_STYLE
from compatctl.records.summary import Difference
from compatctl.records.trial import PLANTED, ApiCall, TrialRecord
from compatctl.replay.flows.elements import Placed, elements_after, matching, tidy
from compatctl.replay.flows.hiding import Hider

MOST_LINES = 2
MOST_ELEMENTS = 200
Field = tuple[str, ...]


class Reading(NamedTuple):
    values: Sequence[JsonValue]
    """Each control's, and last the subject's."""
    line: Callable[[JsonValue], str]
    """The line that expects a value."""

    @property
    def is_telling(self) -> bool:
        *usual, found = self.values
        return all(each == usual[0] for each in usual) and found != usual[0]


class Expectations:
    def __init__(
        self, found: Difference, step: int, controls: Sequence[TrialRecord], subject: TrialRecord, hider: Hider
    ) -> None:
        self._found, self._step, self._records, self._js = found, step, [*controls, subject], hider.literal

    def lines(self) -> list[str]:
        """Empty for what a test cannot show."""
        by_facet = {
            "dom": self._elements,
            "look": self._elements,
            "request": self._calls,
            "error": self._errors,
            "page": self._page,
            "storage": self._storage,
        }
        readings = by_facet[self._found.facet]() if self._found.facet in by_facet else ()
        return [each.line(each.values[0]) for each in islice((e for e in readings if e.is_telling), MOST_LINES)]

    def _expect(self, of: str, matcher: str, *arguments: JsonValue) -> str:
        """Only a matcher on the page waits."""
        wait = "await " if of.startswith("page") else ""
        return f"{wait}expect({of}, {self._js(self._found.name)}).{matcher}({', '.join(map(self._js, arguments))});"

    def _elements(self) -> Iterator[Reading]:
        place = self._found.place
        documents = [elements_after(each, self._step) for each in self._records]
        if not (all(documents) and re.fullmatch(r"[\w#.-]+( > [\w#.-]+)*", place)):
            return
        sides, every = [matching(each, place) for each in documents], f"page.locator({self._js(place)})"
        yield Reading([len(each) for each in sides], partial(self._expect, every, "toHaveCount"))
        if len({len(each) for each in sides}) == 1:
            for at, alike in islice(enumerate(zip(*sides, strict=True)), MOST_ELEMENTS):
                yield from self._element(every + (f".nth({at})" if sides[0][1:] else ""), alike)

    def _element(self, of: str, alike: Sequence[Placed]) -> Iterator[Reading]:
        def either(matcher: str, *arguments: JsonValue) -> Callable[[JsonValue], str]:
            return lambda holds: self._expect(of, matcher if holds else f"not.{matcher}", *arguments)

        def attribute(name: str, value: JsonValue) -> str:
            if value is None:
                return self._expect(of, "not.toHaveAttribute", name)
            return self._expect(of, "toHaveAttribute", name, value)

        elements = [each.element for each in alike]
        yield Reading([each.visible for each in elements], either("toBeVisible"))
        if self._found.key == "style":
            for name in STEP_STYLE:
                yield Reading([each.style(name) for each in alike], partial(self._expect, of, "toHaveCSS", name))
            return
        yield Reading([each.checked for each in elements], either("toBeChecked"))
        yield Reading([each.value for each in elements], partial(self._expect, of, "toHaveValue"))
        if (whole := Reading([tidy(each.text) for each in alike], partial(self._expect, of, "toHaveText"))).is_telling:
            yield whole
        else:  # Some other text in it varies.
            for text in dict.fromkeys(text for each in alike for text in each.own_texts):
                yield Reading([text in tidy(each.text) for each in alike], either("toContainText", text))
        for name in dict.fromkeys(name for each in elements for name in each.attributes):
            yield Reading([each.attributes.get(name) for each in elements], partial(attribute, name))

    def _calls(self) -> Iterator[Reading]:
        found = self._found
        sides = [
            [c for c in each.other_calls or () if c.step <= self._step and not c.on_leave and c.method != "MESSAGE"]
            for each in self._records
        ]

        def is_meant(call: ApiCall) -> bool:
            return call.writes if found.key == "order" else found.place.partition(", ")[0] == endpoint_of(call)

        for name in dict.fromkeys(f"{call.method} {call.path}" for own in sides for call in own if is_meant(call)):
            made = [[self._fields(c) for c in own if f"{c.method} {c.path}" == name] for own in sides]
            yield Reading(
                [len(own) for own in made], partial(self._expect, f"app.sent({self._js(name)})", "toHaveLength")
            )
            if len({len(own) for own in made}) == 1:
                for path in dict.fromkeys(path for own in made for fields in own for path in fields):
                    of = f"app.sent({', '.join(map(self._js, (name, *path)))})"
                    values: list[JsonValue] = [[fields.get(path) for fields in own] for own in made]
                    yield Reading(values, partial(self._expect, of, "toEqual"))

    def _fields(self, call: ApiCall) -> dict[Field, JsonValue]:
        """As flow.cjs reads them. Playwright tells neither the browser's own headers nor a file's content."""
        header = self._found.key if self._found.place.endswith(f"the header {self._found.key}") else None
        has_files = call.headers.get("content-type", "").startswith("multipart/") and "filename" in str(call.body)
        parts: JsonValue = {"query": dict(call.query), "body": None if has_files else call.body}
        if header and not header.startswith(("cookie", "sec-")):
            parts = {"headers": {header: call.headers.get(header)}}
        return {path: value for path, value in _leaves(parts, ()) if "bytes with sha256" not in str(value)}

    def _errors(self) -> Iterator[Reading]:
        told = ["\n".join(message_of(error) for error in each.errors if error.kind != "csp") for each in self._records]
        # A number in a message may be another on the next visit.
        pieces = (max(re.split(r"\S*\d\S*", line), key=len).strip() for line in told[-1].splitlines() or [""])
        for piece in dict.fromkeys(each for each in pieces if each and each[:40] in self._found.subject):
            line = self._expect('app.errors.join("\\n")', "not.toContain", piece)
            yield Reading([piece in each for each in told], partial(_only, line))

    def _page(self) -> Iterator[Reading]:
        name = self._found.locator
        if matcher := {"address": "toHaveURL", "title": "toHaveTitle"}.get(name):
            values = [each.steps[self._step].page.get(name) for each in self._records]
            yield Reading(values, partial(self._expect, "page", matcher))

    def _storage(self) -> Iterator[Reading]:
        kind, name = self._found.locator, self._found.key
        if kind not in ("local", "session") or name.startswith(PLANTED):
            return

        def held(record: TrialRecord) -> str | None:
            latest = next(filter(None, (each.storage for each in reversed(record.steps[: self._step + 1]))), {})
            return latest.get(kind, {}).get(name)

        values = [*map(held, self._records)]
        of = f"await page.evaluate((key) => {kind}Storage.getItem(key), {self._js(name)})"
        if (exact := Reading(values, partial(self._expect, of, "toBe"))).is_telling:
            yield exact
        elif values[0] is not None:
            yield Reading([each is None for each in values], partial(_only, self._expect(of, "not.toBeNull")))


def _only(line: str, _value: JsonValue) -> str:
    return line


def _leaves(value: JsonValue, path: Field) -> Iterator[tuple[Field, JsonValue]]:
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(each, (*path, str(key)))
    elif value is not None:
        yield path, value

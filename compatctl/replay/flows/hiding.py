"""Keeps secrets out of an emitted test and its HAR file. The test reads them back from secrets.json."""

import html
import json
from collections.abc import Iterable

from pydantic import JsonValue

from compatctl.masking.masker import unmasked
from compatctl.masking.scenario import Numbering


class Hider:
    def __init__(self, secrets: Iterable[str]) -> None:
        """`secrets` are hidden wherever they stand. Any other value is hidden for its name or its form."""
        self._secrets = set(secrets)
        self._masker = Numbering("test", self._secrets | {html.escape(each) for each in self._secrets})

    @property
    def originals(self) -> dict[str, str]:
        """By mask."""
        return self._masker.originals

    def whole(self, secret: str) -> str:
        return self._masker.whole(secret)

    def text(self, text: str, name: str = "") -> str:
        """`name` is that of its header or its field."""
        # The masker leaves a very short secret alone, since it may be part of any text.
        hidden = self.whole(text) if text in self._secrets else self._masker.named(name, text)
        return hidden if unmasked(hidden, self.originals) == text else self.whole(text)

    def literal(self, value: JsonValue) -> str:
        """As JavaScript."""
        if isinstance(value, list):
            return f"[{', '.join(map(self.literal, value))}]"
        text = value if isinstance(value, str) else json.dumps(value)
        if (hidden := self.text(text)) == text:
            return json.dumps(value)
        return (
            f"secret({json.dumps(hidden)})" if isinstance(value, str) else f"JSON.parse(secret({json.dumps(hidden)}))"
        )

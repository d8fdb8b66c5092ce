"""Puts a salted hash, a mask, in the place of each secret."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from urllib.parse import quote, quote_plus

from pydantic import JsonValue

from compatctl.masking.names import names_a_password, names_a_secret
from compatctl.masking.varying import mask_origin

MASK = re.compile(r"masked-[0-9a-f]{12}")
SHORTEST_PASSWORD, SHORTEST_TOKEN, LONGEST_WORD = 4, 8, 16
_HASH_ROUNDS = 2000
_SCHEME = re.compile(r"(?:Bearer|Basic|Token) +", re.IGNORECASE)
_NAME = re.compile(r"""(?<![\w.-])(?P<name>[\w.-]+)(?:(?P<quoted>\\*"\s*:\s*\\*")|(?:\]|%5D)?=)""")
_QUOTED_VALUE = re.compile(r"""(?:[^"\\]|\\+[^"\\])+""")
_BARE_VALUE = re.compile(r"""[^\s&;#"'<>=\\][^\s&;#"'<>\\]*""")
_BY_ITS_FORM = re.compile(
    r"(?<![\w-])eyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*|(?<=\bBearer )[\w.~+/=-]{8,}|(?<=://)[^\s/:@]+:[^\s/@]+(?=@)"
)


@lru_cache(4096)
def mask_of(secret: str, salt: str) -> str:
    if not secret or MASK.fullmatch(secret):
        return secret
    content = mask_origin(secret).encode(errors="replace")
    return "masked-" + hashlib.pbkdf2_hmac("sha256", content, salt.encode(), _HASH_ROUNDS, 6).hex()


class Masker:
    """Masking twice changes nothing."""

    def __init__(self, salt: str, secrets: Iterable[str] = ()) -> None:
        """`secrets` are masked wherever they stand. Any other value is masked for its name or its form."""
        self.salt, self.secrets = salt, {each for each in secrets if len(each) >= SHORTEST_PASSWORD}
        self.originals: dict[str, str] = {}
        """By mask."""
        self.found: set[str] = set()
        """Those that were masked for their name or form, and are unlike ordinary text."""
        spellings = sorted({text for each in self.secrets for text in _spellings(each)}, key=len, reverse=True)
        self._known = re.compile("|".join([MASK.pattern, *map(_as_a_word, spellings)]))

    def whole(self, secret: str, counts_as: str | None = None) -> str:
        if (mask := mask_of(counts_as or secret, self.salt)) != secret:
            self.originals[mask] = secret
        return mask

    def text(self, text: str) -> str:
        if self.secrets:
            text = self._known.sub(lambda match: self.whole(match[0]), text)
        if "=" in text or '":' in text:
            text = self._pairs(text)
        return _BY_ITS_FORM.sub(lambda match: self.named("token", match[0]), text)

    def named(self, name: str, text: str) -> str:
        if not names_a_secret(name):
            return self.text(text)
        scheme = match[0] if (match := _SCHEME.match(text)) else ""
        self.note(name, secret := text.removeprefix(scheme))
        return scheme + self.whole(secret)

    def note(self, name: str, secret: str) -> None:
        """A word such as `undefined` under a token's name is not looked for elsewhere."""
        is_a_word = secret.isalpha() and len(secret) < LONGEST_WORD
        is_a_token = len(secret) >= SHORTEST_TOKEN and not is_a_word and " " not in secret
        if not MASK.search(secret) and (names_a_password(name) or (names_a_secret(name) and is_a_token)):
            self.found.add(secret)

    def json(self, value: JsonValue, name: str = "") -> JsonValue:
        return _with_texts(value, self.named, name)

    def _pairs(self, text: str) -> str:
        """As in a query, a form or JSON text."""
        parts, done = [], 0
        for match in _NAME.finditer(text):
            if match.start() < done or not names_a_secret(match["name"]):
                continue
            if value := (_QUOTED_VALUE if match["quoted"] else _BARE_VALUE).match(text, match.end()):
                parts += [text[done : match.end()], self.named(match["name"], value[0])]
                done = value.end()
        return "".join([*parts, text[done:]])


def _spellings(secret: str) -> set[str]:
    escaped = (json.dumps(secret, ensure_ascii=is_ascii)[1:-1] for is_ascii in (True, False))
    encoded = (encode(secret, safe, errors="replace") for encode in (quote, quote_plus) for safe in ("", "!'()*"))
    return {secret, *escaped, *encoded}


def _as_a_word(text: str) -> str:
    """A short password may be part of an ordinary word."""
    return re.escape(text) if len(text) >= SHORTEST_TOKEN else rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])"


def _with_texts(value: JsonValue, change: Callable[[str, str], str], name: str = "") -> JsonValue:
    """`change` is given each text after the key that it stands under."""
    if isinstance(value, dict):
        return {key: _with_texts(each, change, key) for key, each in value.items()}
    if isinstance(value, list):
        return [_with_texts(each, change, name) for each in value]
    return change(name, value) if isinstance(value, str) else value


def unmasked(value: JsonValue, originals: Mapping[str, str]) -> JsonValue:
    # An original may hold a mask itself, where one secret was part of another.
    once = partial(MASK.sub, lambda match: originals.get(match[0], match[0]))
    return _with_texts(value, lambda _, text: once(once(text)))


def stands_for(masked: str, plain: str, salt: str) -> bool:
    """Whether masking some parts of `plain` gives `masked`."""
    if not (first := MASK.search(masked)):
        return masked == plain
    if not plain.startswith(masked[: first.start()]):
        return False
    rest, plain = masked[first.end() :], plain[first.start() :]
    follows = MASK.split(rest, 1)[0]
    ends = (end for end in range(1, len(plain) + 1) if plain.startswith(follows, end)) if rest else [len(plain)]
    return any(mask_of(plain[:end], salt) == first[0] and stands_for(rest, plain[end:], salt) for end in ends)

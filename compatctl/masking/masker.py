"""Puts a mask in the place of each secret: its kind, and a hash that nobody can guess without the run's key."""

import hmac
import json
import re
from collections.abc import Iterable, Mapping
from functools import partial
from secrets import token_hex
from urllib.parse import quote, quote_plus

from pydantic import JsonValue

from compatctl.masking.names import may_name_a_secret, names_a_password, names_a_secret
from compatctl.values import without_own_ports

MASK = re.compile(r"masked-(?:([a-z]+)-)?[0-9a-f]{12}")
"""Earlier releases left out the kind."""
SHORTEST_PASSWORD, SHORTEST_TOKEN, LONGEST_WORD = 4, 8, 16
_MASK_OF_TODAY = r"masked-[a-z]+-[0-9a-f]{12}"
_NO_SECRET = frozenset(("", "0", "1", "true", "false", "null", "undefined", "NaN", "{}", "[]", "[object Object]"))
"""What a switch or a lost secret looks like."""
_SCHEME = re.compile(r"(?:Bearer|Basic|Token) +", re.IGNORECASE)
_NAME = re.compile(
    r"""(?<![\w.-])(?P<name>[\w.-]+)(?:(?:\\*["'])?\s*[:=]\s*\\*(?P<quote>["'])|\\*"\s*:\s*(?P<number>(?=\d))|(?:\]|%5D)?=)"""
)
_VALUES = {
    '"': re.compile(r"""(?:[^"\\]|\\+[^"\\])+"""),
    "'": re.compile(r"[^']+"),
    "number": re.compile(r"\d+"),
    "bare": re.compile(r"""[^\s&;#"'<>=\\][^\s&;#"'<>\\]*"""),
}
_BY_ITS_FORM = re.compile(
    r"(?<![\w-])eyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*|(?<=\bBearer )[\w.~+/=-]{8,}|(?<=://)[^\s/:@]*:[^\s/@]+(?=@)"
    r"|-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]+|(?<=with sha256 )[0-9a-f]{64}|masked-[0-9a-f]{12}"
)
"""A plain hash is among them, since a list of words would undo it."""


def new_key() -> str:
    return token_hex(16)


def looks_like_a_token(text: str) -> bool:
    has_both = any(each.isdigit() for each in text) and any(each.isalpha() for each in text)
    return len(text) >= (SHORTEST_TOKEN if has_both else LONGEST_WORD) and not re.search(r"\s", text)


def by_kind(text: str) -> str:
    """Each run has masks of its own, so across runs a secret counts by its presence and its kind."""
    return MASK.sub(r"masked-\1", text) if "masked-" in text else text


class Masker:
    """Masking twice changes nothing."""

    def __init__(self, key: str, secrets: Iterable[str] = ()) -> None:
        """`secrets` are masked wherever they stand. Any other value is masked for its name or its form."""
        self._key = key
        self.secrets = {each for each in secrets if len(each) >= SHORTEST_PASSWORD and each not in _NO_SECRET}
        self.originals: dict[str, str] = {}
        """By mask."""
        self.found: set[str] = set()
        """Those that were masked for their name or form, and are unlike ordinary text."""
        spellings = sorted({text for each in self.secrets for text in _spellings(each)}, key=len, reverse=True)
        self._known = re.compile("|".join([_MASK_OF_TODAY, *map(_as_a_word, spellings)]))

    def whole(self, secret: str, kind: str = "") -> str:
        if secret in _NO_SECRET or re.fullmatch(_MASK_OF_TODAY, secret):
            return secret
        mask = self.mask_of(secret, kind or _kind_of(secret))
        self.originals[mask] = secret
        return mask

    def mask_of(self, secret: str, kind: str) -> str:
        digest = hmac.digest(self._key.encode(), without_own_ports(secret).encode(errors="replace"), "sha256")
        return f"masked-{kind}-{digest[:6].hex()}"

    def known(self, text: str) -> str:
        return self._known.sub(lambda match: self.whole(match[0]), text) if self.secrets else text

    def text(self, text: str) -> str:
        text = self.known(text)
        if "=" in text or ":" in text:
            text = self._pairs(text)
        return _BY_ITS_FORM.sub(lambda match: self.named("token", match[0]), text)

    def named(self, name: str, text: str) -> str:
        if not names_a_secret(name):
            if not (may_name_a_secret(name) and looks_like_a_token(text) and re.search(r"\d", text)):
                return self.text(text)
            name = "token"
        scheme = match[0] if (match := _SCHEME.match(text)) else ""
        self.note(name, secret := text.removeprefix(scheme))
        if secret.startswith(("{", "[")):
            self.text(secret)  # It may hold a token that also stands alone elsewhere.
        return scheme + self.whole(secret)

    def note(self, name: str, secret: str) -> None:
        """A short word under a token's name, such as `guest`, is not looked for elsewhere."""
        is_secret = names_a_password(name) or (names_a_secret(name) and looks_like_a_token(secret))
        if is_secret and secret not in _NO_SECRET and not MASK.search(secret):
            self.found.add(secret)

    def json(self, value: JsonValue, name: str = "") -> JsonValue:
        """All that stands under a secret's name is a secret, however deep."""
        if isinstance(value, dict):
            inherited = "token" if names_a_secret(name) else ""
            return {
                self.known(key): self.json(each, key if names_a_secret(key) else inherited or key)
                for key, each in value.items()
            }
        if isinstance(value, list):
            return [self.json(each, name) for each in value]
        if isinstance(value, str):
            return self.named(name, value)
        if value is None or isinstance(value, bool):
            return value
        digits = str(value)
        is_secret = names_a_password(name) or (names_a_secret(name) and len(digits) >= SHORTEST_PASSWORD)
        if digits in _NO_SECRET or not (is_secret or (self.secrets and self._known.fullmatch(digits))):
            return value
        self.note(name, digits)
        return self.whole(digits, "number")

    def _pairs(self, text: str) -> str:
        """As in a query, a form, JSON text or a GraphQL call's arguments."""
        parts, done = [], 0
        for match in _NAME.finditer(text):
            name = match["name"]
            if match.start() < done or not (names_a_secret(name) or may_name_a_secret(name)):
                continue
            form = match["quote"] or ("bare" if match["number"] is None else "number")
            if (value := _VALUES[form].match(text, match.end())) and (
                names_a_secret(name) or looks_like_a_token(value[0])
            ):
                parts += [text[done : match.end()], self.named(name, value[0])]
                done = value.end()
        return "".join([*parts, text[done:]])


def _kind_of(secret: str) -> str:
    if secret.isdigit():
        return "digits"
    if secret.startswith(("{", "[")):
        return "json"
    return "jwt" if secret.startswith("eyJ") else "text"


def _spellings(secret: str) -> set[str]:
    escaped = (json.dumps(secret, ensure_ascii=is_ascii)[1:-1] for is_ascii in (True, False))
    encoded = (encode(secret, safe, errors="replace") for encode in (quote, quote_plus) for safe in ("", "!'()*"))
    as_a_number = [secret.lstrip("0")] if secret.isdigit() and len(secret.lstrip("0")) >= SHORTEST_PASSWORD else []
    return {secret, *escaped, *encoded, *as_a_number}


def _as_a_word(text: str) -> str:
    """A short password may be part of an ordinary word."""
    return re.escape(text) if len(text) >= SHORTEST_TOKEN else rf"(?<![A-Za-z0-9]){re.escape(text)}(?![A-Za-z0-9])"


def unmasked(value: JsonValue, originals: Mapping[str, str]) -> JsonValue:
    if isinstance(value, dict):
        return {str(unmasked(key, originals)): unmasked(each, originals) for key, each in value.items()}
    if isinstance(value, list):
        return [unmasked(each, originals) for each in value]
    if not isinstance(value, str):
        return value
    if value.startswith("masked-number-") and value in originals:
        number: JsonValue = json.loads(originals[value])
        return number
    # An original may hold a mask itself, where one secret was part of another.
    once = partial(MASK.sub, lambda match: originals.get(match[0], match[0]))
    return once(once(value))

"""Which names say that their value is a secret."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORD = re.compile(r"\b(?:\w*pass(?:word|wd|phrase|code)s?|pass|pwd?|pin|otp)(?: (?:confirm\w*|again|repeat))?$")
_TOKEN = re.compile(
    r"\b(?:\w*(?:tokens?|secrets?|sess(?:ion)? ?id)|jwt|auth|authorization|[cx]srf|cookie|sid|sess(?:ion)?"
    r"|(?:api|access|secret|private|auth) ?key)$"
)
_LONGEST_NAME = 200


def _words(name: str) -> str:
    return " ".join(_WORD.findall(name[-_LONGEST_NAME:])).lower()


@lru_cache(4096)
def names_a_password(name: str) -> bool:
    return bool(_PASSWORD.search(_words(name)))


@lru_cache(4096)
def names_a_secret(name: str) -> bool:
    """By its last words: `accessToken` does, and `token_type` does not."""
    return names_a_password(name) or bool(_TOKEN.search(_words(name)))

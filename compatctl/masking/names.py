"""Which names say that their value is a secret."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORD = re.compile(
    r"\b(?:\w*pass(?:word|wd|phrase|code|wort)s?|pass|pwd?|pin|t?otp|kennwort|contrasena|senha|cv[cv]|ssn|iban"
    r"|card ?n(?:umber|o)|(?:pin|otp|security|verification|recovery|backup|mfa|one ?time) ?codes?)"
    r"(?: (?:confirm\w*|again|repeat|hash))?$"
)
_TOKEN = re.compile(
    r"\b(?:\w*(?:tokens?|secrets?|sess(?:ion)? ?id|credentials?|signature)|jwt|auth|authorization|bearer|[cx]srf"
    r"|cookies?|sid|sig|hmac|sess(?:ion)?|code ?verifier|(?:auth\w*|access|invite) ?code"
    r"|(?:api|app|access|secret|private|auth|client|subscription|licen[cs]e|master|signing|encryption|session) ?keys?)"
    r"(?: value)?$"
)
_MAY_BE_A_TOKEN = re.compile(r"\b(?:key|code|ticket)$")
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


@lru_cache(4096)
def may_name_a_secret(name: str) -> bool:
    """Such as `key`, which holds an API key as often as a row's name. The value's form decides."""
    return bool(_MAY_BE_A_TOKEN.search(_words(name)))

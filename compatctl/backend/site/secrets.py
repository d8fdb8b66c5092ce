"""The secrets that a backend gives out, so that they are masked wherever the page then puts them."""

import json
import re
from contextlib import suppress
from functools import lru_cache

from pydantic import JsonValue

from compatctl.backend.site.messages import Reply
from compatctl.masking.masker import Masker

MOST_SEARCHED_BYTES = 500_000
_MAY_HOLD_ONE = re.compile(rb"token|secret|passw|key|auth|sess|credential|sig|jwt|csrf|code|\"pin|otp", re.IGNORECASE)


def secrets_in(reply: Reply) -> frozenset[str]:
    masker = Masker("")
    for name, value in reply.headers:
        if name.lower() == "set-cookie":
            masker.named(*value.partition(";")[0].partition("=")[::2])
        else:
            masker.named(name, value)
    is_searched = "json" in reply.header("content-type") and len(reply.body) <= MOST_SEARCHED_BYTES
    return frozenset(masker.found) | (_in_json(reply.body) if is_searched else frozenset())


def secrets_of_state(state: JsonValue) -> set[str]:
    """Playwright's storage state is a list of names and values."""
    masker = Masker("")
    if isinstance(state, dict) and isinstance(name := state.get("name"), str):
        masker.json(state.get("value"), name)
    inner = state.values() if isinstance(state, dict) else state if isinstance(state, list) else ()
    return masker.found.union(*map(secrets_of_state, inner))


@lru_cache(256)
def _in_json(body: bytes) -> frozenset[str]:
    masker = Masker("")
    with suppress(ValueError, RecursionError):
        masker.json(json.loads(body) if _MAY_HOLD_ONE.search(body) else None)
    return frozenset(masker.found)

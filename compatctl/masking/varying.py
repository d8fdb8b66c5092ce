"""Parts of a text that differ between any two visits."""

import re

_APP_HOST = re.compile(r"b[0-9a-f]{8}\.app\.localhost")
_LOOPBACK_PORT = re.compile(r"((?:\.localhost|127\.0\.0\.1)(?::|%3A))\d+")
_A_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+|(?<![\d.])[12]\d{9}(?:\d{3})?(?:\.\d+)?(?!\d)")


def mask_origin(text: str) -> str:
    """Each build has a host of its own, and each tab a port."""
    if ".localhost" not in text and "127.0.0.1" not in text:
        return text
    return _LOOPBACK_PORT.sub(r"\1PORT", _APP_HOST.sub("app.localhost", text))


def mask_moments(text: str) -> str:
    return _A_MOMENT.sub("TIME", text)

"""What the crawl types into a field, and the files that it uploads."""

import base64
import re
from contextlib import suppress
from io import BytesIO
from itertools import combinations
from random import Random

from rstr.xeger import Xeger

from compatctl.crawl.screen import Offer
from compatctl.masking.scenario import MADE_UP_PASSWORD

_WORDS = ("amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron", "iris", "juniper", "kelp", "lark")
_KEYS_BY_TYPE = {"time": "1030A", "month": "01\t2030", "week": "022030", "datetime-local": "01152030\t1030A"}
_KINDS = {
    "email": r"e.?mail",
    "url": r"\burl|website|homepage",
    "tel": r"phone|\btel\b|mobile",
    "user": r"user.?name|\blogin|handle|nickname|slug",
    "day": r"\bdate\b|birthday",
    "number": r"amount|price|quantity|\bqty|\bage\b|count\b|\bzip|postal",
}
_IF_REFUSED = ("number", "user", "email")
MOST_REFILLS = len(_IF_REFUSED)
_ROWS = [(f"{word} {other}", number) for number, (word, other) in enumerate(combinations(_WORDS[:10], 2), 2)]
"""Enough that a file which is cut short or sampled is no longer the same."""
_TEXT_FILES = {
    "txt": "".join(f"{name} {number}\n" for name, number in _ROWS),
    "csv": "name,count\n" + "".join(f"{name},{number}\n" for name, number in _ROWS),
    "json": '{"name": "amber", "count": 2}\n',
    "svg": '<svg xmlns="http://www.w3.org/2000/svg" width="60" height="40"><rect width="60" height="40"/></svg>\n',
}


def text_for(field: Offer, seed: int, refusals: int = 0) -> str:
    """Every flow is the same person, so that one can sign in to the account that another has made."""
    limits, random = field.limits, Random(f"{seed} {field.key}")
    said = f"{field.name} {field.words}".lower()
    by_name = next((kind for kind, pattern in _KINDS.items() if re.search(pattern, said)), "")
    kind = field.type if field.type not in ("text", "search", "textarea", "rich") else by_name
    kind = _IF_REFUSED[refusals - 1] if refusals and field.type == "text" else kind
    if kind == "date":
        year, month, day = (limits.min or limits.max or "2030-01-15").split("-")[:3]
        return month + day + year
    if kind == "number":
        return limits.min if re.fullmatch(r"[1-9][\d.]*", limits.min) else min("2", limits.max or "2")
    by_kind = _KEYS_BY_TYPE | {
        "password": f"{MADE_UP_PASSWORD}{seed}-Secret",
        "email": f"crawl{seed}@example.com",
        "url": "https://example.com/",
        "tel": "2025550100",
        "user": f"crawl{seed}",
        "day": "2030-01-15",
    }
    text = by_kind.get(kind) or " ".join(random.sample(_WORDS, 2))
    text = text.ljust(min(limits.shortest, 200), "a")[: limits.longest if limits.longest > 0 else None]
    with suppress(re.error, KeyError):  # A browser's patterns have forms that Python's lack.
        if limits.pattern and not re.fullmatch(limits.pattern, text):
            fits = re.fullmatch(limits.pattern, limits.placeholder)
            return (limits.placeholder if fits else Xeger(random).xeger(limits.pattern))[:200] or text
    return text


def file_for(field: Offer) -> tuple[str, str]:
    """Its name, and its content in base64."""
    wanted = (field.limits.accept or f"{field.name} {field.words}").lower()
    if picture := re.search(r"png|jpe?g|image(?!/svg)|photo|avatar|picture", wanted):
        from PIL import Image  # slow to import

        kind, saved = "jpeg" if picture[0].startswith("jp") and "png" not in wanted else "png", BytesIO()
        Image.new("RGB", (120, 80), "teal").save(saved, kind)
        return f"upload.{kind}", base64.b64encode(saved.getvalue()).decode()
    kind = next((each for each in _TEXT_FILES if each in wanted), "txt")
    return f"upload.{kind}", base64.b64encode(_TEXT_FILES[kind].encode()).decode()

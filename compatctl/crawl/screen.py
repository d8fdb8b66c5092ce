"""What a page offers at one moment, as offers.js tells it."""

import re
from functools import cached_property
from typing import Literal
from urllib.parse import parse_qsl, urlsplit

from pydantic import BaseModel

Kind = Literal["link", "button", "checkbox", "slider", "field", "list", "file", "handle", "surface", "region"]


def shape_of(address: str) -> str:
    """The same for two records' pages."""
    parts = urlsplit(address)
    names = sorted({name for name, _ in parse_qsl(parts.query, keep_blank_values=True)})
    return re.sub(r"[\w-]*\d[\w-]*", "0", page_of(address)) + "?" * bool(names) + "&".join(names)


def page_of(address: str) -> str:
    """With the fragment, where the app routes by it."""
    parts = urlsplit(address)
    route = parts.fragment.partition("?")[0] if parts.fragment.startswith(("/", "!/")) else ""
    return parts.path + f"#{route}" * bool(route.strip("!/"))


class Limits(BaseModel, frozen=True):
    min: str = ""
    max: str = ""
    pattern: str = ""
    placeholder: str = ""
    accept: str = ""
    shortest: int = -1
    longest: int = -1


class Offer(BaseModel, frozen=True):
    number: int = 0
    kind: Kind
    name: str = ""
    words: str = ""
    place: str = ""
    """The rows of a list share it."""
    gestures: tuple[str, ...] = ()
    """Those that it listens for, besides a click."""
    area: int = 0
    address: str = ""
    opens_a_tab: bool = False
    downloads: bool = False
    type: str = ""
    is_empty: bool = True
    is_refused: bool = False
    is_required: bool = False
    form: int | None = None
    """A dialog counts as one."""
    form_action: str = ""
    limits: Limits = Limits()
    choices: tuple[str, ...] = ()

    @cached_property
    def key(self) -> str:
        """Classes come and go, so they count only for what has no name."""
        place = re.sub(r"[.#][^>]*", "", self.place) if self.name else self.place.partition(">")[2]
        target = shape_of(self.address) if self.address else shape_of(self.form_action)
        return re.sub(r"\d+", "0", f"{self.kind} {self.name} {place} {target}")

    @property
    def label(self) -> str:
        return f'{self.kind} "{self.name}"' if self.name else f"{self.kind} {self.place.rpartition('>')[2]}"

    @property
    def submits(self) -> bool:
        return self.type in ("submit", "image") and self.form is not None


class Screen(BaseModel, frozen=True):
    address: str
    is_html: bool = True
    offers: tuple[Offer, ...] = ()
    takes_keys: bool = False
    shortcuts: tuple[str, ...] = ()
    scrolls: bool = False
    members: tuple[str, ...] = ()
    """Those that the subject patches and the page has called since the last screen."""

    def form_of(self, offer: Offer) -> list[Offer]:
        return [each for each in self.offers if each.form == offer.form] if offer.form is not None else [offer]

    @property
    def asks_for_a_password(self) -> bool:
        return any(each.type == "password" for each in self.offers)

"""Which of a page's offers the crawl takes next, and what it types. Pure, and the same for the same seed."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pydantic import BaseModel

from compatctl.plan.latencies import draw

_RISKY = re.compile(
    r"\b(log ?(out|off)|sign ?(out|off)|delete|remove|destroy|trash|erase|discard|clear|reset|revoke|deactivate|"
    r"unsubscribe|(close|cancel) (my )?(account|subscription)|pay|payment|buy|purchase|checkout|check out|donate|"
    r"subscribe|upgrade|transfer|(place|confirm|submit) order|order now|cc (number|csc)|card number|cvc|cvv|iban)\b"
)
_SIGN_UP = re.compile(r"\b(sign ?up|register|create (an )?account)\b")
_SIGN_IN = re.compile(r"\b(sign ?in|log ?in)\b")
_MAKES_SOMETHING = re.compile(r"\b(new|add|create|write|edit|save|send|post|publish)\b")
_WORDS = ("amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron", "iris", "juniper", "kelp", "lark")
_BY_TYPE = {"number": "2", "tel": "5550100", "url": "https://example.com/", "date": "01012030", "time": "1030A"}
_WORTH = {"field": 6, "checkbox": 3, "button": 3, "list": 2, "link": 1}


class Offer(BaseModel, frozen=True):
    kind: str
    name: str = ""
    words: str = ""
    place: str = ""
    """The rows of a list share it."""
    type: str = ""
    is_empty: bool = True
    is_required: bool = False
    form: int | None = None
    form_action: str = ""
    form_name: str = ""
    """That of its form's button. Signing up and signing in have fields alike."""
    leaves: bool = False
    choices: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """Classes come and go, so they count only for what has no name."""
        place = re.sub(r"\.[^>]*", "", self.place) if self.name else self.place.rpartition(">")[2]
        return re.sub(r"\d+", "0", f"{self.kind} {self.name} {place} {self.form_name}")

    @property
    def submits(self) -> bool:
        return self.type == "submit" and self.form is not None

    def says(self, pattern: re.Pattern[str]) -> bool:
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", f"{self.words} {self.form_action}")
        return bool(pattern.search(spaced.lower()))


class Crawl:
    """One flow."""

    def __init__(self, seed: int, earlier: Iterable[str]) -> None:
        """`earlier` has the keys of what other flows took."""
        self._seed, self._earlier = seed, set(earlier)
        self.taken: dict[str, None] = {}
        self.seen: set[str] = set()
        self._places: Counter[str] = Counter()
        self._shown: set[str] = set()

    def ranked(self, offers: Sequence[Offer]) -> list[int]:
        """The indexes of those that are safe and worth taking, the best first."""
        safe = [index for index, offer in enumerate(offers) if self._is_open(offer, offers)]
        worth = {index: self._worth(offers[index], offers) for index in safe}
        self.seen |= {offers[index].key for index in safe}
        self._shown = {offer.key for offer in offers}
        return sorted(safe, key=lambda index: -worth[index])

    def together(self, chosen: Offer, offers: Sequence[Offer]) -> Iterator[int]:
        """A field is filled with all that its form needs."""
        for index, offer in enumerate(offers):
            is_needed = offer.is_required or (offer.is_empty and offer.kind == "field" and offer.type != "url")
            is_of_its_form = chosen.kind == "field" and chosen.form is not None and offer.form == chosen.form
            if offer is chosen or (is_of_its_form and is_needed and (offer.is_empty or offer.kind == "checkbox")):
                yield index

    def take(self, offer: Offer) -> bool:
        """Whether it is new to the whole crawl."""
        self.taken[offer.key] = None
        self._places[offer.place] += 1
        return offer.key not in self._earlier

    def text_for(self, field: Offer) -> str:
        """Every flow is the same person, so that one can sign in to the account that another has made."""
        if field.type == "password":
            return f"Crawl-{self._seed}-Secret"
        if field.type == "email" or field.says(re.compile(r"e ?mail")):
            return f"crawl{self._seed}@example.com"
        if field.type in _BY_TYPE or field.says(re.compile(r"\b(user ?name|your name|login|handle)\b")):
            return _BY_TYPE.get(field.type, f"crawl{self._seed}")
        key = self._seed, field.key, len(self._earlier)
        return " ".join(_WORDS[draw((0, len(_WORDS) - 1), *key, nth)] for nth in range(2))

    def _is_open(self, offer: Offer, offers: Sequence[Offer]) -> bool:
        form = [each for each in offers if offer.form is not None and each.form == offer.form]
        # Enter in a field presses its form's first button.
        sent_with = [*[each for each in form if each.submits][:1], *(each for each in form if each.kind == "field")]
        is_risky = any(
            each.says(_RISKY) for each in (offer, *(sent_with if offer.kind == "field" or offer.submits else ()))
        )
        is_useless = (offer.kind == "field" and not offer.is_empty) or (offer.kind == "list" and not offer.choices)
        return not (is_risky or is_useless or offer.leaves or offer.key in self.taken)

    def _worth(self, offer: Offer, offers: Sequence[Offer]) -> float:
        form = [each for each in offers if offer.form is not None and each.form == offer.form]
        is_for_signing_in = offer.says(_SIGN_IN) or any(each.type == "password" for each in form)
        is_known = offer.key in self._earlier and not is_for_signing_in
        is_filled = any(each.kind == "field" and not each.is_empty for each in form)
        return (
            _WORTH.get(offer.kind, 2)
            + (2 if is_filled else -2) * offer.submits
            + (offer.kind == "link") * (5 * offer.says(_SIGN_UP) + 4 * offer.says(_SIGN_IN))
            + 2 * offer.says(_MAKES_SOMETHING)
            + (offer.key not in self._shown)
            - 6 * is_known
            - self._places[offer.place] / 2
            + draw((0, 99), self._seed, offer.key) / 100
        )
